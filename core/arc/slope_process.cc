#include "curvegp/core/arc/slope_process.h"

#include <algorithm>
#include <limits>

#include "curvegp/core/status.h"

namespace curvegp::arc {

SlopeSample SlopeSample::Columns(Index first, Index count, Index stride) const {
  SlopeSample part;
  part.points.times = points.times(Eigen::seqN(first, count, stride));
  for (const TimeProjection& projection : projections) {
    part.projections.push_back(projection.Columns(first, count, stride));
  }
  return part;
}

absl::StatusOr<SlopeProcess> SlopeProcess::Create(const TimeModel& model,
                                                  std::span<const Observation> observations,
                                                  bool path, const Interval& range,
                                                  const Cancelled& cancelled) {
  SlopeProcess process;
  CURVEGP_ASSIGN_OR_RETURN(process.axes_,
                           ConditionAxes(model, observations, range.from, cancelled));
  const TimePosterior& axis = process.axes_.front();
  process.offset_ = path ? 0 : 1;
  process.duration_ = range.width();
  process.knots_ = Knots(axis.kernel(), axis.observed(), {0, range.width()});
  process.sharp_knots_ = Knots(axis.kernel(), axis.informative(), {0, range.width()});
  return process;
}

bool SlopeProcess::stationary() const {
  return axes_.front().observed().empty() && axes_.front().kernel().stationary();
}

ArrayX SlopeProcess::Factors(const ArrayX& times) const {
  if (!factor_) return ArrayX::Ones(times.size());
  return times.unaryExpr([this](double time) { return factor_(time); });
}

SlopeSample SlopeProcess::At(const ArrayX& times) const {
  SlopeSample sample;
  sample.points.times = times;
  for (const TimePosterior& axis : axes_) sample.projections.push_back(axis.Project(sample.points));
  return sample;
}

std::vector<Slope> SlopeProcess::Slopes(const SlopeSample& sample) const {
  std::vector<Slope> slopes(sample.points.times.size(),
                            {AxisArray::Zero(axes()), AxisArray::Zero(axes()), offset_});
  const ArrayX factors = Factors(sample.points.times);
  for (Index k = 0; k < axes(); ++k) {
    const TimeProjection& projection = sample.projections[k];
    const ArrayX variances =
        Variances(axes_[k].kernel().Elementwise(sample.points, sample.points), projection);
    for (Index i = 0; i < variances.size(); ++i) {
      slopes[i].mean[k] = factors[i] * projection.mean[i];
      slopes[i].variance[k] = factors[i] * factors[i] * variances[i];
    }
  }
  return slopes;
}

std::vector<Slope> SlopeProcess::MeanSlopes(const ArrayX& times) const {
  std::vector<Slope> slopes(times.size(),
                            {AxisArray::Zero(axes()), AxisArray::Zero(axes()), offset_});
  for (Index k = 0; k < axes(); ++k) {
    const Vector means = Factors(times) * axes_[k].Mean({1, times}).array();
    for (Index i = 0; i < means.size(); ++i) slopes[i].mean[k] = means[i];
  }
  return slopes;
}

std::vector<Matrix> SlopeProcess::Covariances(const SlopeSample& left, const SlopeSample& right,
                                              TimeKernel::Branch branch) const {
  std::vector<Matrix> covariances;
  for (Index k = 0; k < axes(); ++k) {
    covariances.push_back(Covariance(axes_[k].kernel().Cross(left.points, right.points, branch),
                                     left.projections[k], right.projections[k]));
    if (!factor_) continue;
    covariances.back().array().colwise() *= Factors(left.points.times);
    covariances.back().array().rowwise() *= Factors(right.points.times).transpose();
  }
  return covariances;
}

Slope SlopeProcess::RoundingError(const Interval& range) const {
  const EvaluationPoints middle{1, ArrayX::Constant(1, range.from + range.width() / 2)};
  Slope rounding{AxisArray(axes()), AxisArray(axes())};
  for (Index k = 0; k < axes(); ++k) {
    const double prior = axes_[k].kernel().Elementwise(middle, middle)[0];
    rounding.mean[k] = axes_[k].mean_rounding_error() * std::sqrt(prior);
    rounding.variance[k] = 2 * std::numeric_limits<double>::epsilon() * prior;
  }
  return rounding;
}

double SlopeProcess::relative_variance_error() const {
  double largest = 0;
  for (const TimePosterior& axis : axes_) {
    largest = std::max(largest, axis.relative_variance_error());
  }
  return largest;
}

}  // namespace curvegp::arc
