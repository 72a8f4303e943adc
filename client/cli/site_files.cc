#include "curvegp/client/cli/site_files.h"

#include <algorithm>
#include <vector>

#include "curvegp/core/coupled/network.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/formats/table.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::cli {
namespace {

std::vector<std::string> NamedColumns(const v1::SiteNetwork& network) {
  std::vector<std::string> names = {network.longitude(), network.latitude()};
  std::erase(names, "");
  names.insert(names.end(), network.coordinates().begin(), network.coordinates().end());
  names.insert(names.end(), network.covariates().begin(), network.covariates().end());
  return names;
}

absl::Status Add(const Sample& site, v1::SiteNetwork& network) {
  wire::Write(site, *network.add_sites());
  return CheckSiteCount(network.sites_size());
}

}  // namespace

absl::Status ReadSites(std::span<const std::string> paths, v1::SiteNetwork& network) {
  const std::vector<std::string> names = NamedColumns(network);
  return ReadRecords(paths, [&](Record record) -> absl::Status {
    CURVEGP_RETURN_IF_ERROR(record.status);
    for (const std::string& name : names) {
      CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> value, record.Number(name));
      if (!value) return InvalidArgument("{}: {} is empty", record.origin, Quoted(name));
      record.sample.covariates[name] = *value;
    }
    return Add(record.sample, network);
  });
}

absl::Status ReadNewSites(const std::string& path, v1::SiteNetwork& network) {
  CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(path));
  CURVEGP_ASSIGN_OR_RETURN(const Schema schema, Schema::Of(table.header(), table.style()));
  if (std::ranges::any_of(schema.curves, [](const auto& curve) { return curve.grid.size() > 1; })) {
    return InvalidArgument(
        "{}: it has curves. To use them, list it with the data and add --predict.", table.name());
  }
  std::vector<std::pair<std::string, size_t>> columns;
  for (const std::string& name : NamedColumns(network)) {
    CURVEGP_ASSIGN_OR_RETURN(const size_t column, table.Column(name));
    columns.emplace_back(name, column);
  }
  int count = 0;
  CURVEGP_RETURN_IF_ERROR(table.ForEachRow([&](const Row& row) -> absl::Status {
    ++count;
    Sample site{.id = schema.id ? UserText(row[*schema.id]) : ""};
    if (site.id.empty()) site.id = fmt::format("new {}", count);
    for (const auto& [name, column] : columns) {
      CURVEGP_ASSIGN_OR_RETURN(site.covariates[name], table.RequiredNumber(row, column));
    }
    return Add(site, network);
  }));
  return count > 0 ? absl::OkStatus() : InvalidArgument("{}: there are no sites", table.name());
}

}  // namespace curvegp::cli
