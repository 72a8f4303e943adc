#include "curvegp/client/cli/observation_file.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <vector>

#include "curvegp/client/cli/ground_track.h"
#include "curvegp/core/process/time_model.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

using Names = std::initializer_list<std::string_view>;

struct Columns {
  size_t time = 0;
  std::vector<size_t> values = {};
  std::optional<size_t> order = {};
  std::optional<size_t> noise_variance = {};

  bool Uses(size_t column) const {
    return column == time || column == order || column == noise_variance ||
           std::ranges::count(values, column) > 0;
  }
};

std::optional<size_t> FindAny(const Table& table, Names names) {
  for (const std::string_view name : names) {
    if (const std::optional<size_t> column = table.FindColumn(name)) return column;
  }
  return std::nullopt;
}

std::vector<size_t> FindEach(const Table& table, Names names) {
  std::vector<size_t> columns;
  for (const std::string_view name : names) {
    if (const std::optional<size_t> column = table.FindColumn(name)) columns.push_back(*column);
  }
  return columns;
}

std::optional<size_t> TimeColumn(const Table& table) { return FindAny(table, {"t", "time"}); }

std::vector<size_t> DegreeColumns(const Table& table) {
  const std::optional<size_t> longitude = FindAny(table, {"longitude", "lon", "long", "lng"});
  const std::optional<size_t> latitude = FindAny(table, {"latitude", "lat"});
  if (!longitude || !latitude) return {};
  return {*longitude, *latitude};
}

std::vector<size_t> ValueColumns(const Table& table) {
  std::vector<size_t> columns;
  // Up to one past the limit, so that too many are refused and not cut short.
  for (Index output = 0; output <= kMaxOutputs + 1; ++output) {
    if (const auto column = table.FindColumn(fmt::format("y{}", output))) {
      columns.push_back(*column);
    }
  }
  if (columns.empty()) columns = FindEach(table, {"value"});
  if (columns.empty()) columns = FindEach(table, {"x", "y", "z"});
  if (columns.empty()) columns = FindEach(table, {"re", "im"});
  return columns.empty() ? DegreeColumns(table) : columns;
}

absl::StatusOr<Columns> FindColumns(const Table& table) {
  const std::optional<size_t> time = TimeColumn(table);
  if (!time) return table.Column("t").status();
  Columns columns{.time = *time,
                  .values = ValueColumns(table),
                  .order = table.FindColumn("order"),
                  .noise_variance = FindAny(table, {"noise_variance", "noise_var", "variance"})};
  if (columns.values.empty()) {
    return InvalidArgument(
        "{}: no column holds the values. Name it y or value, or several y1, y2 and so on. The "
        "columns are {}.",
        table.name(), ListNames(table.header()));
  }
  std::vector<std::string_view> unused;
  for (size_t column = 0; column < table.header().size(); ++column) {
    if (!columns.Uses(column) && !table.header()[column].empty()) {
      unused.push_back(table.header()[column]);
    }
  }
  if (!columns.noise_variance && table.FindColumn("noise")) {
    return InvalidArgument(
        "{}: the column \"noise\" could hold variances or standard deviations. Give variances, and "
        "name it noise_variance.",
        table.name());
  }
  if (!unused.empty()) fmt::print(stderr, "{}: not using {}\n", table.name(), ListNames(unused));
  return columns;
}

absl::StatusOr<bool> HasValue(const Table& table, const Row& row, const Columns& columns) {
  for (const size_t column : columns.values) {
    CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> value, table.Number(row, column));
    if (value) return true;
  }
  return false;
}

absl::Status ReadRow(const Table& table, const Row& row, const Columns& columns,
                     v1::Observation& observation) {
  CURVEGP_ASSIGN_OR_RETURN(const double time, table.RequiredNumber(row, columns.time));
  observation.set_t(time);
  for (const size_t column : columns.values) {
    CURVEGP_ASSIGN_OR_RETURN(*observation.mutable_values()->Add(),
                             table.RequiredNumber(row, column));
  }
  if (columns.order) {
    CURVEGP_ASSIGN_OR_RETURN(const double order, table.RequiredNumber(row, *columns.order));
    if (order != std::round(order) || order < 0 || order > kMaxDerivativeOrder) {
      return InvalidArgument("{}: the order is {}, but must be a whole number from 0 to {}",
                             table.Place(row, *columns.order), order, kMaxDerivativeOrder);
    }
    observation.set_order(static_cast<int>(order));
  }
  if (columns.noise_variance) {
    CURVEGP_ASSIGN_OR_RETURN(const auto variance, table.Number(row, *columns.noise_variance));
    if (variance.value_or(0) < 0) {
      return InvalidArgument("{}: a variance cannot be negative",
                             table.Place(row, *columns.noise_variance));
    }
    if (variance) observation.set_noise_variance(*variance);
  }
  return absl::OkStatus();
}

}  // namespace

size_t CountObservedOutputs(const Table& table) {
  return TimeColumn(table) ? ValueColumns(table).size() : 0;
}

bool HasDegrees(const Table& table) {
  const std::vector<size_t> degrees = DegreeColumns(table);
  return !degrees.empty() && degrees == ValueColumns(table);
}

absl::Status ReadObservations(Table& table, Observations& observations) {
  CURVEGP_ASSIGN_OR_RETURN(const Columns columns, FindColumns(table));
  int empty_rows = 0;
  CURVEGP_RETURN_IF_ERROR(table.ForEachRow([&](const Row& row) -> absl::Status {
    CURVEGP_ASSIGN_OR_RETURN(const bool has_value, HasValue(table, row, columns));
    empty_rows += has_value ? 0 : 1;
    if (!has_value) return absl::OkStatus();
    CURVEGP_RETURN_IF_ERROR(ReadRow(table, row, columns, *observations.Add()));
    return Within(table.name(),
                  CheckObservationCount(observations.size(), std::ssize(columns.values)));
  }));
  if (observations.empty()) return InvalidArgument("{}: there are no observations", table.name());
  if (empty_rows > 0) {
    fmt::print(stderr, "{}: left out {} rows without a value\n", table.name(), empty_rows);
  }
  if (HasDegrees(table)) return Within(table.name(), UnrollGroundTrack(observations));
  return absl::OkStatus();
}

}  // namespace curvegp::cli
