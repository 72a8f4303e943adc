#include "curvegp/core/coupled/kriged_derivative.h"

#include <algorithm>
#include <vector>

#include "curvegp/core/process/time_fit.h"
#include "curvegp/core/process/time_posterior.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr Index kBatch = 512;

std::vector<Observation> BinAverages(const Vector& times, const Vector& values) {
  const Index length = (times.size() + kMaxDerivativeBins - 1) / kMaxDerivativeBins;
  std::vector<Observation> bins;
  for (Index first = 0; first < times.size(); first += length) {
    const Index count = std::min(length, times.size() - first);
    bins.push_back({.time = times.segment(first, count).mean(),
                    .values = Vector::Constant(1, values.segment(first, count).mean())});
  }
  return bins;
}

}  // namespace

absl::StatusOr<Vector> KrigeDerivative(const Vector& times, const Vector& values, int order,
                                       const Cancelled& cancelled) {
  Vector derivative = Vector::Zero(times.size());
  const double range = values.maxCoeff() - values.minCoeff();
  if (range == 0) return derivative;
  const std::vector<Observation> bins =
      BinAverages(times, (values.array() - values.mean()) / range);
  const TimeModel open{.kernel = {{{.kind = KernelKind::kSquaredExponential}}},
                       .drift_degree = order};
  CURVEGP_ASSIGN_OR_RETURN(const TimeModel model, FitTimeModel(open, bins, cancelled));
  CURVEGP_ASSIGN_OR_RETURN(const auto axes, ConditionAxes(model, bins, 0, cancelled));
  for (Index first = 0; first < times.size(); first += kBatch) {
    const Index count = std::min(kBatch, times.size() - first);
    derivative.segment(first, count) =
        range * axes.front().Mean({order, times.segment(first, count)});
  }
  return derivative;
}

}  // namespace curvegp
