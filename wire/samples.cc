#include "curvegp/wire/samples.h"

#include <algorithm>
#include <cstring>

#include "curvegp/core/status.h"
#include "curvegp/wire/doubles.h"
#include "curvegp/wire/limits.h"

namespace curvegp::wire {
namespace {

// Through pointers these are memcpy and memcmp, which protobuf's iterators would hide.
using Doubles = google::protobuf::RepeatedField<double>;

std::vector<double> Copy(const Doubles& from) { return {from.data(), from.data() + from.size()}; }

bool SameBits(std::span<const double> a, const Doubles& b) {
  return std::ssize(a) == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

}  // namespace

size_t MeasuredPoints(const v1::Sample& sample) {
  size_t points = 0;
  for (const v1::Curve& curve : sample.curves()) points += curve.values_size();
  return points;
}

bool OnSameGrids(const v1::Sample& a, const v1::Sample& b) {
  return std::ranges::equal(a.curves(), b.curves(), [](const v1::Curve& x, const v1::Curve& y) {
    return x.values_size() == y.values_size() && x.name() == y.name() &&
           x.axis_unit() == y.axis_unit() &&
           SameBits({x.grid().data(), static_cast<size_t>(x.grid_size())}, y.grid());
  });
}

size_t MostPositions(const google::protobuf::RepeatedPtrField<v1::Sample>& samples) {
  size_t positions = 0;
  for (int i = 0; i < samples.size(); ++i) {
    if (i == 0 || !OnSameGrids(samples[i - 1], samples[i])) positions += MeasuredPoints(samples[i]);
  }
  return positions;
}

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
    if (curve.name().size() > kMaxNameBytes) {
      return InvalidArgument("a curve's name is longer than {} bytes", kMaxNameBytes);
    }
    Grid& grid = last_grids_[sample.curves.size()];
    if (!SameBits(grid.positions(), curve.grid())) grid = Grid(Copy(curve.grid()));
    sample.curves.push_back({.name = curve.name(),
                             .grid = grid,
                             .values = Copy(curve.values()),
                             .units = {.axis = curve.axis_unit(), .values = curve.value_unit()}});
  }
  sample.covariates.insert(message.covariates().begin(), message.covariates().end());
  return sample;
}

void Write(const Sample& sample, v1::Sample& message) {
  message.set_id(sample.id);
  for (const Curve& curve : sample.curves) {
    v1::Curve& written = *message.add_curves();
    Append(curve.grid.positions(), written.mutable_grid());
    Append(curve.values, written.mutable_values());
    // Setting a string allocates it, even when it is empty.
    if (!curve.name.empty()) written.set_name(curve.name);
    if (!curve.units.axis.empty()) written.set_axis_unit(curve.units.axis);
    if (!curve.units.values.empty()) written.set_value_unit(curve.units.values);
  }
  message.mutable_covariates()->insert(sample.covariates.begin(), sample.covariates.end());
}

void Write(const absl::Status& error, v1::Failure& message) {
  message.set_code(error.raw_code());
  message.set_message(std::string(Message(error)));
}

}  // namespace curvegp::wire
