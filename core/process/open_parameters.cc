#include "curvegp/core/process/open_parameters.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

Parameter Logarithm(double start, double lowest_share, double highest_share, double stddev) {
  return {std::log(start), std::log(start * lowest_share), std::log(start * highest_share), stddev};
}

Parameter Variance(double start) { return Logarithm(start, 1e-12, 1e10, 5); }

// The rows of one order, about their mean if the drift has one to remove.
struct Group {
  Sites sites;
  Matrix values;
};

// The order that was observed most: it sets the scales.
Group LargestGroup(const ObservationTable& table, std::optional<int> drift_degree) {
  const auto largest = std::ranges::max_element(
      table.sites, {}, [](const Sites& sites) { return sites.times.size(); });
  Matrix values =
      table.values.middleRows(Count({table.sites.begin(), largest}), largest->times.size());
  if (largest->order <= drift_degree.value_or(-1)) {
    values.rowwise() -= values.colwise().mean().eval();
  }
  return {*largest, values};
}

// The likelihood has a narrow peak at the right period, so start at the periodogram's.
double StrongestPeriod(const Group& group, double span) {
  constexpr double kStep = 0.125;
  const Matrix values = group.values.rowwise() - group.values.colwise().mean();
  double strongest = span;
  double most_power = 0;
  for (double cycles = 1; 2 * cycles <= std::min<double>(values.rows(), 1000); cycles += kStep) {
    const ArrayX phases = 2 * std::numbers::pi * cycles / span * group.sites.times;
    const double power = (phases.cos().matrix().transpose() * values).squaredNorm() +
                         (phases.sin().matrix().transpose() * values).squaredNorm();
    if (power > most_power) strongest = span / cycles;
    most_power = std::max(most_power, power);
  }
  return strongest;
}

// The mean step between times or, where they come in bursts, twice the step within one.
double Spacing(const ArrayX& times, double span) {
  // A few repeats at nearly one time are no burst.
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

// Of any setting but a variance. `times` are those of all the observations.
Parameter Shape(const OpenSetting& setting, const Group& group, const ArrayX& times) {
  const double range = times.maxCoeff() - times.minCoeff();
  const double span = range > 0 ? range : 1;
  if (setting.Is(&KernelFactor::period)) {
    return Logarithm(StrongestPeriod(group, span), 1e-1, 1e2, 2);
  }
  if (setting.Is(&KernelFactor::offset)) return Variance(times.square().mean() + span * span);
  if (setting.Is(&KernelFactor::alpha) || setting.factor->kind == KernelKind::kPeriodic) {
    return Logarithm(1, 5e-2, 1e3, 1.5);
  }
  // Midway between the spacing and the span. Half the spacing already looks like noise.
  const double root = std::sqrt(span / Spacing(times, span));
  return Logarithm(span / root, 0.5 / root, 100 * root, 2);
}

absl::StatusOr<double> PriorVariance(const KernelExpression& kernel, const Sites& sites) {
  CURVEGP_ASSIGN_OR_RETURN(const TimeKernel compiled,
                           TimeKernel::Create(WithoutSpareVariances(kernel)));
  const double variance = compiled.Paired(sites, sites).mean();
  return variance > 0 ? variance : 1;
}

// Gives each open variance the value at which its product explains an equal share of `power`.
absl::Status ShareOutVariance(double power, const Sites& sites, KernelExpression& kernel) {
  for (KernelProduct& product : kernel) {
    if (std::ranges::any_of(product, [](const auto& each) { return each.variance.has_value(); })) {
      continue;
    }
    product.front().variance = 1;
    CURVEGP_ASSIGN_OR_RETURN(const double unit, PriorVariance({product}, sites));
    product.front().variance = power / unit / static_cast<double>(kernel.size());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OpenParameters> OpenParameters::Create(const TimeModel& model,
                                                      std::span<const Observation> observations) {
  CURVEGP_ASSIGN_OR_RETURN(const ObservationTable table, Tabulate(model, observations, 0));
  const Group group = LargestGroup(table, model.drift_degree);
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
    open.parameters_[i] = Shape(settings[i], group, times);
    // Equal kernels in a sum would never part from equal starts.
    if (settings[i].Is(&KernelFactor::lengthscale) &&
        settings[i].factor->kind != KernelKind::kPeriodic) {
      open.parameters_[i].start += 0.5 * static_cast<double>(open.lengthscales_.size());
      open.lengthscales_.push_back(i);
    }
    settings[i].value() = std::exp(open.parameters_[i].start);
  }
  const double given_scale = model.coregion ? model.coregion->diagonal().mean() : 1;
  CURVEGP_RETURN_IF_ERROR(ShareOutVariance(power / given_scale, group.sites, start));
  for (Index i = 0; i < open.kernel_size_; ++i) {
    if (settings[i].Is(&KernelFactor::variance)) {
      open.parameters_[i] = Variance(*settings[i].value());
    }
  }

  open.open_noise_ = HasOpenNoise(model, observations);
  if (open.open_noise_) open.parameters_.push_back(Logarithm(1e-2 * power, 1e-12, 1e3, 5));

  if (HasOpenCoregion(model, observations)) open.open_outputs_ = group.values.cols();
  CURVEGP_ASSIGN_OR_RETURN(const double unit, PriorVariance(start, group.sites));
  for (Index i = 0; i < open.open_outputs_; ++i) {
    const double own = std::max(group.values.col(i).array().square().mean(), 1e-6 * power);
    open.parameters_.push_back(Logarithm(std::sqrt(own / unit), 1e-6, 1e5, 2.5));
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
  if (open_noise_) model.noise_variance = std::exp(point[next++]);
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

std::vector<Vector> OpenParameters::Candidates() const {
  std::vector<Vector> candidates;
  for (const double longer : {0.0, -2.0, -1.0, 1.0, 2.0}) {
    for (const double noisier : {0.0, -5.0, 2.5}) {
      if ((longer != 0 && lengthscales_.empty()) || (noisier != 0 && !open_noise_)) continue;
      Vector& candidate = candidates.emplace_back(Starts(parameters_));
      for (const Index i : lengthscales_) {
        candidate[i] = std::max(candidate[i] + longer, parameters_[i].lower);
      }
      if (open_noise_) candidate[kernel_size_] += noisier;
    }
  }
  return candidates;
}

}  // namespace curvegp
