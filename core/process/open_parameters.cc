#include "curvegp/core/process/open_parameters.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

Parameter LogParameter(double start, double lowest_share, double highest_share, double stddev) {
  return {std::log(start), std::log(start * lowest_share), std::log(start * highest_share), stddev};
}

Parameter VarianceParameter(double start) { return LogParameter(start, 1e-12, 1e10, 5); }

// The observations of one derivative order. They are centred if the drift can absorb their mean.
struct OrderGroup {
  EvaluationPoints points;
  Matrix values;
};

OrderGroup GroupOf(const ObservationTable& table, int order, std::optional<int> drift_degree) {
  const auto points = std::ranges::find(table.points, order, &EvaluationPoints::order);
  Matrix values =
      table.values.middleRows(CountPoints({table.points.begin(), points}), points->times.size());
  if (order <= drift_degree.value_or(-1) && values.rows() > 1) {
    values.rowwise() -= values.colwise().mean().eval();
  }
  return {*points, values};
}

// The derivative order with the most observations, which sets the scales of the kernel's priors.
int CommonestOrder(const ObservationTable& table) {
  const auto size = [](const EvaluationPoints& points) { return points.times.size(); };
  return std::ranges::max_element(table.points, {}, size)->order;
}

// The likelihood has a narrow peak at the right period, so start at the period where the
// periodogram peaks.
double PeriodogramPeak(const OrderGroup& group, double span) {
  constexpr double kStep = 0.125;
  const Matrix values = group.values.rowwise() - group.values.colwise().mean();
  double strongest = span;
  double most_power = 0;
  for (double cycles = 1; 2 * cycles <= std::min<double>(values.rows(), 1000); cycles += kStep) {
    const ArrayX phases = 2 * std::numbers::pi * cycles / span * group.points.times;
    const double power = (phases.cos().matrix().transpose() * values).squaredNorm() +
                         (phases.sin().matrix().transpose() * values).squaredNorm();
    if (power > most_power) strongest = span / cycles;
    most_power = std::max(most_power, power);
  }
  return strongest;
}

// The mean step between times or, where they come in bursts, twice the step within one.
double TypicalSpacing(const ArrayX& times, double span) {
  // A few repeats at nearly the same time do not count as a burst.
  constexpr size_t kShortestBurst = 4;
  std::vector<double> sorted(times.begin(), times.end());
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  std::vector<double> steps;
  for (size_t i = kShortestBurst; i < sorted.size(); ++i) {
    steps.push_back((sorted[i] - sorted[i - kShortestBurst]) / kShortestBurst);
  }
  std::ranges::sort(steps);
  const double even = span / static_cast<double>(times.size());
  return steps.empty() ? even : std::min(even, 2 * steps[steps.size() / 2]);
}

// The start, bounds and prior of any hyperparameter other than a variance. `times` are those of all
// the observations.
Parameter ShapeParameter(const OpenSetting& setting, const OrderGroup& group, const ArrayX& times) {
  const double range = times.maxCoeff() - times.minCoeff();
  const double span = range > 0 ? range : 1;
  if (setting.Is(&KernelFactor::period)) {
    return LogParameter(PeriodogramPeak(group, span), 1e-1, 1e2, 2);
  }
  if (setting.Is(&KernelFactor::offset)) {
    return VarianceParameter(times.square().mean() + span * span);
  }
  if (setting.Is(&KernelFactor::alpha) || setting.factor->kind == KernelKind::kPeriodic) {
    return LogParameter(1, 5e-2, 1e3, 1.5);
  }
  // A length scale starts at the geometric mean of the spacing and the span. Its lower bound is
  // half the spacing, where the process already looks like noise.
  const double root = std::sqrt(span / TypicalSpacing(times, span));
  return LogParameter(span / root, 0.5 / root, 100 * root, 2);
}

absl::StatusOr<double> PriorVariance(const KernelExpression& kernel,
                                     const EvaluationPoints& points) {
  CURVEGP_ASSIGN_OR_RETURN(const TimeKernel compiled,
                           TimeKernel::Create(WithoutSpareVariances(kernel)));
  const double variance = compiled.Elementwise(points, points).mean();
  return variance > 0 ? variance : 1;
}

// Gives each open variance the value at which its product explains an equal share of `power`, the
// mean square of the observed values.
absl::Status InitializeOpenVariances(double power, const EvaluationPoints& points,
                                     KernelExpression& kernel) {
  for (KernelProduct& product : kernel) {
    if (std::ranges::any_of(product, [](const auto& each) { return each.variance.has_value(); })) {
      continue;
    }
    product.front().variance = 1;
    CURVEGP_ASSIGN_OR_RETURN(const double unit, PriorVariance({product}, points));
    product.front().variance = power / unit / static_cast<double>(kernel.size());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OpenParameters> OpenParameters::Create(const TimeModel& model,
                                                      std::span<const Observation> observations) {
  CURVEGP_ASSIGN_OR_RETURN(const ObservationTable table, Tabulate(model, observations, 0));
  const OrderGroup group = GroupOf(table, CommonestOrder(table), model.drift_degree);
  const ArrayX times =
      ArrayX::NullaryExpr(std::ssize(observations), [&](Index i) { return observations[i].time; });
  const double total = group.values.squaredNorm() / static_cast<double>(group.values.size());
  const double power = total > 0 ? total : 1e-30;

  OpenParameters open;
  open.model_ = model;
  KernelExpression start = model.kernel;
  const std::vector<OpenSetting> settings = OpenSettings(start);
  open.kernel_size_ = std::ssize(settings);
  open.parameters_.resize(settings.size());
  for (Index i = 0; i < open.kernel_size_; ++i) {
    if (settings[i].Is(&KernelFactor::variance)) continue;
    open.parameters_[i] = ShapeParameter(settings[i], group, times);
    // Stagger the length scales, or identical kernels in a sum would stay identical.
    if (settings[i].Is(&KernelFactor::lengthscale) &&
        settings[i].factor->kind != KernelKind::kPeriodic) {
      open.parameters_[i].start += 0.5 * static_cast<double>(open.lengthscales_.size());
      open.lengthscales_.push_back(i);
    }
    settings[i].value() = std::exp(open.parameters_[i].start);
  }
  const double given_scale = model.coregion ? model.coregion->diagonal().mean() : 1;
  CURVEGP_RETURN_IF_ERROR(InitializeOpenVariances(power / given_scale, group.points, start));
  for (Index i = 0; i < open.kernel_size_; ++i) {
    if (settings[i].Is(&KernelFactor::variance)) {
      open.parameters_[i] = VarianceParameter(*settings[i].value());
    }
  }

  open.noise_orders_ = OrdersWithOpenNoise(model, observations);
  for (const int order : open.noise_orders_) {
    const double own = GroupOf(table, order, model.drift_degree).values.array().square().mean();
    open.parameters_.push_back(LogParameter(1e-2 * (own > 0 ? own : power), 1e-12, 1e3, 5));
  }

  if (HasOpenCoregion(model, observations)) open.open_outputs_ = group.values.cols();
  CURVEGP_ASSIGN_OR_RETURN(const double unit, PriorVariance(start, group.points));
  for (Index i = 0; i < open.open_outputs_; ++i) {
    const double own = std::max(group.values.col(i).array().square().mean(), 1e-6 * power);
    open.parameters_.push_back(LogParameter(std::sqrt(own / unit), 1e-6, 1e5, 2.5));
    open.parameters_.insert(open.parameters_.end(), i, Parameter{0, -1e3, 1e3, 10});
  }
  return open;
}

TimeModel OpenParameters::At(const Vector& point) const {
  TimeModel model = model_;
  Index next = 0;
  for (const OpenSetting& setting : OpenSettings(model.kernel)) {
    setting.value() = std::exp(point[next++]);
  }
  for (const int order : noise_orders_) {
    const double variance = std::exp(point[next++]);
    if (order == noise_orders_.front()) {
      model.noise_variance = variance;
    } else {
      model.derivative_noise_variances[order] = variance;
    }
  }
  if (open_outputs_ > 0) {
    Matrix root = Matrix::Identity(open_outputs_, open_outputs_);
    for (Index i = 0; i < open_outputs_; next += ++i) {
      root.row(i).head(i) = point.segment(next + 1, i);
      root.row(i) *= std::exp(point[next]);
    }
    model.coregion = root * root.transpose();
  }
  return model;
}

std::vector<Vector> OpenParameters::CandidateStarts() const {
  std::vector<Vector> candidates;
  for (const double longer : {0.0, -2.0, -1.0, 1.0, 2.0}) {
    for (const double noisier : {0.0, -5.0, 2.5}) {
      if ((longer != 0 && lengthscales_.empty()) || (noisier != 0 && noise_orders_.empty()))
        continue;
      Vector& candidate = candidates.emplace_back(Starts(parameters_));
      for (const Index i : lengthscales_) {
        candidate[i] = std::max(candidate[i] + longer, parameters_[i].lower);
      }
      candidate.segment(kernel_size_, noise_size()).array() += noisier;
    }
  }
  return candidates;
}

}  // namespace curvegp
