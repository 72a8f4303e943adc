#include "curvegp/core/coupled/kriging.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/process/time_fit.h"
#include "curvegp/core/process/time_posterior.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status CheckQuery(const KrigingQuery& query) {
  if (query.observations.empty()) return InvalidArgument("kriging needs observations");
  CURVEGP_RETURN_IF_ERROR(Validate(query.model, query.observations));
  if (CountOutputs(query.model, query.observations) != 1) {
    return InvalidArgument("kriging takes one value for each observation");
  }
  if (query.model.moving_time) {
    return InvalidArgument("moving time is for the length of a path. Leave it out for kriging.");
  }
  CURVEGP_RETURN_IF_ERROR(CheckOrder(query.model.kernel, query.derivative));
  if (query.times.empty() && query.integrals.empty()) {
    return InvalidArgument("nothing is asked for: give times to predict at, or an integral");
  }
  const Index most_times =
      std::min(kMaxKrigingTimes, kMaxKrigingPairs / std::ssize(query.observations));
  if (std::ssize(query.times) > most_times || std::ssize(query.integrals) > kMaxKrigingIntegrals) {
    return InvalidArgument("one call predicts at most {} times and {} integrals", most_times,
                           kMaxKrigingIntegrals);
  }
  if (!AsVector(query.times).allFinite()) {
    return InvalidArgument("the times to predict at must be finite");
  }
  for (const Interval& range : query.integrals) {
    if (!(std::isfinite(range.width()) && range.width() > 0)) {
      return InvalidArgument("the integral from {} to {} needs finite ends, the lower first",
                             range.from, range.to);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckIntegratedLength(std::span<const Interval> integrals, double scale) {
  double lengthscales = 0;
  for (const Interval& range : integrals) lengthscales += range.width() / scale;
  if (lengthscales <= kMaxIntegratedLengthscales) return absl::OkStatus();
  return InvalidArgument("the integrals span {:.6g} length scales, more than the limit of {}",
                         lengthscales, kMaxIntegratedLengthscales);
}

absl::Status Append(const ArrayX& prior, const TimeProjection& projection,
                    std::vector<KrigedValue>& values) {
  const ArrayX variances = Variances(prior, projection);
  if (!projection.mean.allFinite() || !variances.allFinite()) {
    return InvalidArgument("the prediction overflows. Rescale the times or the values.");
  }
  for (Index i = 0; i < prior.size(); ++i) {
    values.push_back({projection.mean[i], std::sqrt(variances[i])});
  }
  return absl::OkStatus();
}

// Twice the integral over the triangle t > t'. At a fixed lag the kernel is a polynomial in time,
// which Gauss20 integrates exactly.
double PriorVarianceOfIntegral(const TimeKernel& kernel, int order, const Interval& range) {
  static_assert(2 * kMaxProductDegree < 2 * 20);
  const std::vector<Interval> panels =
      SplitIntoPanels({0, range.width()}, {}, kernel.shortest_lengthscale());
  const ArrayX lags = Gauss20().NodesIn(panels);
  const ArrayX weights = Gauss20().WeightsIn(panels) * (range.width() - lags);
  double variance = 0;
  for (Index i = 0; i < Gauss20().nodes.size(); ++i) {
    const ArrayX earlier = range.from + (range.width() - lags) * Gauss20().nodes[i];
    variance += 2 * Gauss20().weights[i] *
                (weights * kernel.Elementwise({order, earlier + lags}, {order, earlier})).sum();
  }
  return variance;
}

absl::Status AppendIntegral(const TimePosterior& posterior, int order, const Interval& range,
                            std::vector<KrigedValue>& values) {
  const TimeKernel& kernel = posterior.kernel();
  const std::vector<Interval> panels = SplitIntoPanels(
      range, Knots(kernel, posterior.observed(), range), kernel.shortest_lengthscale());
  return Append(
      ArrayX::Constant(1, PriorVarianceOfIntegral(kernel, order, range)),
      posterior.ProjectSum({order, Gauss14().NodesIn(panels)}, Gauss14().WeightsIn(panels)),
      values);
}

}  // namespace

absl::StatusOr<Kriging> Krige(const KrigingQuery& query, const Cancelled& cancelled) {
  CURVEGP_RETURN_IF_ERROR(CheckQuery(query));
  Kriging result{.model = query.model, .fitted = IsOpen(query.model, query.observations)};
  if (result.fitted) {
    CURVEGP_ASSIGN_OR_RETURN(result.model,
                             FitTimeModel(query.model, query.observations, cancelled));
  }
  const double origin = query.observations.front().time;
  CURVEGP_ASSIGN_OR_RETURN(const auto axes,
                           ConditionAxes(result.model, query.observations, origin, cancelled));
  const TimePosterior& posterior = axes.front();
  CURVEGP_RETURN_IF_ERROR(
      CheckIntegratedLength(query.integrals, posterior.kernel().shortest_lengthscale()));

  constexpr Index kBatch = 512;
  const ArrayX times = AsVector(query.times).array() - origin;
  for (Index first = 0; first < times.size(); first += kBatch) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    const EvaluationPoints points{query.derivative,
                                  times.segment(first, std::min(kBatch, times.size() - first))};
    CURVEGP_RETURN_IF_ERROR(Append(posterior.kernel().Elementwise(points, points),
                                   posterior.Project(points), result.points));
  }
  for (const Interval& range : query.integrals) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    CURVEGP_RETURN_IF_ERROR(AppendIntegral(
        posterior, query.derivative, {range.from - origin, range.to - origin}, result.integrals));
  }
  return result;
}

}  // namespace curvegp
