#include "curvegp/client/cli/observed_curves.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "curvegp/core/curves/sweep.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

// A frequency that lacks either part is left out.
absl::Status AddSweep(const Record& record, std::vector<ObservedCurve>& curves) {
  CURVEGP_RETURN_IF_ERROR(record.status);
  const std::optional<Sweep> parts = SweepOf(record.sample);
  if (!parts) {
    return InvalidArgument("{}: it is no impedance sweep, with a real and an imaginary part",
                           record.origin);
  }
  ObservedCurve sweep{.id = record.sample.id, .path = true};
  if (sweep.id.empty()) sweep.id = std::to_string(curves.size() + 1);
  const auto& [real, imaginary] = *parts;
  for (size_t i = 0; i < real.grid.size(); ++i) {
    if (real.grid[i] <= 0) continue;
    v1::Observation& point = *sweep.observations.Add();
    point.set_t(std::log10(real.grid[i]));
    point.add_values(real.values[i]);
    point.add_values(imaginary.values[i]);
  }
  if (sweep.observations.empty()) {
    return InvalidArgument("{}: no frequency has both parts of the impedance", record.origin);
  }
  curves.push_back(std::move(sweep));
  return absl::OkStatus();
}

bool HasImpedance(const Table& table) {
  const auto is_real = [](std::string_view label) {
    return absl::StartsWithIgnoreCase(std::string(label), "re@");
  };
  return NamesImpedance(table.header()) || std::ranges::any_of(table.header(), is_real);
}

absl::Status ReadTable(Table& table, const RecordSink& add_sweep,
                       std::vector<ObservedCurve>& curves) {
  // Instruments log a time beside a modulus called Z, which would pass for one observed value.
  if (HasImpedance(table) && CountObservedOutputs(table) < 2) {
    return ReadAnyLayout(table, true, add_sweep);
  }
  if (table.header().empty() && ReadAnyLayout(table, true, add_sweep).ok()) return absl::OkStatus();
  curves = {{.path = HasDegrees(table)}};
  return ReadObservations(table, curves.front().observations);
}

}  // namespace

absl::StatusOr<std::vector<ObservedCurve>> ReadObservedCurves(const std::string& path) {
  std::vector<ObservedCurve> curves;
  const RecordSink add_sweep = [&](const Record& record) { return AddSweep(record, curves); };
  CURVEGP_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  const std::string name = lines.name();
  CURVEGP_ASSIGN_OR_RETURN(const FormatReader read, FindFormatReader(lines));
  if (read != nullptr) {
    CURVEGP_RETURN_IF_ERROR(read(lines, add_sweep));
  } else {
    CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(std::move(lines)));
    CURVEGP_RETURN_IF_ERROR(ReadTable(table, add_sweep, curves));
  }
  if (curves.empty()) return InvalidArgument("{}: there are no observations", name);
  return curves;
}

}  // namespace curvegp::cli
