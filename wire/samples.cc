#include "curvegp/wire/samples.h"

#include <algorithm>

#include "curvegp/core/status.h"
#include "curvegp/wire/limits.h"

namespace curvegp::wire {

absl::StatusOr<Sample> SampleReader::Read(const v1::Sample& message) {
  if (message.curves_size() + message.covariates().size() > kMaxInputs) {
    return InvalidArgument("a sample may have at most {} curves and covariates", kMaxInputs);
  }
  Sample sample;
  sample.curves.reserve(message.curves_size());
  last_grids_.resize(message.curves_size());
  for (const v1::Curve& curve : message.curves()) {
    const size_t points = std::max(curve.values_size(), curve.grid_size());
    if (points > kMaxPointsPerCurve) {
      return InvalidArgument("a curve has {} points, and the limit is {}", points,
                             kMaxPointsPerCurve);
    }
    Grid& grid = last_grids_[sample.curves.size()];
    if (!std::ranges::equal(grid.positions(), curve.grid())) {
      grid = Grid(std::vector<double>(curve.grid().begin(), curve.grid().end()));
    }
    sample.curves.push_back({.name = curve.name(),
                             .grid = grid,
                             .values = {curve.values().begin(), curve.values().end()},
                             .units = {.axis = curve.axis_unit(), .values = curve.value_unit()}});
  }
  sample.covariates.insert(message.covariates().begin(), message.covariates().end());
  return sample;
}

void Write(const Sample& sample, v1::Sample& message) {
  message.set_id(sample.id);
  for (const Curve& curve : sample.curves) {
    v1::Curve& written = *message.add_curves();
    written.set_name(curve.name);
    written.mutable_grid()->Add(curve.grid.positions().begin(), curve.grid.positions().end());
    written.mutable_values()->Add(curve.values.begin(), curve.values.end());
    written.set_axis_unit(curve.units.axis);
    written.set_value_unit(curve.units.values);
  }
  message.mutable_covariates()->insert(sample.covariates.begin(), sample.covariates.end());
}

void Write(const absl::Status& error, v1::Failure& message) {
  message.set_code(error.raw_code());
  message.set_message(std::string(Message(error)));
}

}  // namespace curvegp::wire
