#include "curvegp/core/gp/optimizer.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>

#include "curvegp/core/status.h"
#include "nlopt.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr double kRestartStddev = 1.5;
constexpr double kSmallestScale = 0.03;
// A dense Hessian needs the fewest evaluations, but its cost grows with the cube of the parameters.
constexpr size_t kMostDense = 64;

bool EndsSearch(const absl::Status& status) {
  return absl::IsCancelled(status) || absl::IsDeadlineExceeded(status);
}

Vector Column(std::span<const Parameter> parameters, double Parameter::*member) {
  return Vector::NullaryExpr(std::ssize(parameters),
                             [&](Index i) { return parameters[i].*member; });
}

// One run of NLopt. It keeps the best point itself, since NLopt gives up without one when
// rounding stalls its line search.
class Descent {
 public:
  Descent(const Objective& objective, std::span<const Parameter> parameters)
      : objective_(objective),
        lower_(Column(parameters, &Parameter::lower)),
        upper_(Column(parameters, &Parameter::upper)),
        prior_mean_(Starts(parameters)),
        prior_precision_(Column(parameters, &Parameter::prior_stddev).array().square().inverse()),
        nlopt_(nlopt_create(parameters.size() > kMostDense ? NLOPT_LD_LBFGS : NLOPT_LD_SLSQP,
                            parameters.size()),
               nlopt_destroy) {}

  absl::StatusOr<Minimum> Run(const Vector& start, const SearchOptions& options) {
    Vector point = start.cwiseMax(lower_).cwiseMin(upper_);
    Evaluate(point);
    if (!best_.ok() || point.size() == 0) return best_;
    // The first step is the gradient itself, so scale it to a sensible length. The scale also
    // stands for the inverse curvature until that is learned, and too small a one makes the descent
    // crawl.
    scale_ = std::clamp(1 / gradient_.lpNorm<Eigen::Infinity>(), kSmallestScale, 1.0);

    nlopt_set_min_objective(nlopt_.get(), &Descent::Callback, this);
    nlopt_set_lower_bounds(nlopt_.get(), lower_.data());
    nlopt_set_upper_bounds(nlopt_.get(), upper_.data());
    nlopt_set_ftol_abs(nlopt_.get(), options.tolerance * scale_);
    nlopt_set_maxeval(nlopt_.get(), options.max_evaluations);
    double ignored = 0;
    nlopt_optimize(nlopt_.get(), point.data(), &ignored);
    return best_;
  }

 private:
  static double Callback(unsigned size, const double* point, double* gradient, void* self) {
    Descent& descent = *static_cast<Descent*>(self);
    // NLopt asks again for the gradient at a point that its line search has accepted.
    const Eigen::Map<const Vector> asked(point, size);
    if (asked != descent.point_) descent.Evaluate(asked);
    if (gradient != nullptr)
      Eigen::Map<Vector>(gradient, size) = descent.scale_ * descent.gradient_;
    return descent.scale_ * descent.value_;
  }

  void Evaluate(const Vector& point) {
    point_ = point;
    gradient_.setZero(point.size());
    absl::StatusOr<double> value = objective_(point, gradient_);
    if (value.ok() && !(std::isfinite(*value) && gradient_.allFinite())) {
      value = InvalidArgument("the likelihood is not finite");
    }
    if (!value.ok()) {
      if (EndsSearch(value.status())) nlopt_force_stop(nlopt_.get());
      if (EndsSearch(value.status()) || !best_.ok()) best_ = value.status();
      value_ = HUGE_VAL;
      gradient_.setZero();
      return;
    }
    const Vector pull = prior_precision_.cwiseProduct(point - prior_mean_);
    value_ = *value + 0.5 * pull.dot(point - prior_mean_);
    gradient_ += pull;
    if (best_.ok() ? value_ < best_->value : !EndsSearch(best_.status())) {
      best_ = Minimum{point, value_};
    }
  }

  const Objective& objective_;
  const Vector lower_, upper_, prior_mean_, prior_precision_;
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> nlopt_;
  double scale_ = 1;

  Vector point_, gradient_;
  double value_ = 0;
  absl::StatusOr<Minimum> best_;
};

std::vector<Vector> AllStarts(std::span<const Parameter> parameters, const SearchOptions& options) {
  std::vector<Vector> starts = options.starts;
  if (starts.empty()) starts.push_back(Starts(parameters));
  std::mt19937_64 random(options.seed);
  std::normal_distribution<double> normal;
  for (int restart = 0; restart < options.restarts; ++restart) {
    Vector& start = starts.emplace_back(Starts(parameters));
    for (Index i = 0; i < start.size(); ++i) {
      start[i] += std::min(kRestartStddev, parameters[i].prior_stddev / 2) * normal(random);
    }
  }
  return starts;
}

}  // namespace

absl::StatusOr<Minimum> Minimize(const Objective& objective, std::span<const Parameter> parameters,
                                 const SearchOptions& options) {
  const std::vector<Vector> starts = AllStarts(parameters, options);
  std::vector<absl::StatusOr<Minimum>> minima(starts.size());
  tbb::parallel_for(size_t{0}, starts.size(), [&](size_t i) {
    minima[i] = Descent(objective, parameters).Run(starts[i], options);
  });

  absl::StatusOr<Minimum> best = minima.front();
  for (const absl::StatusOr<Minimum>& minimum : minima) {
    if (EndsSearch(minimum.status())) return minimum;
    if (minimum.ok() && (!best.ok() || minimum->value < best->value)) best = minimum;
  }
  return best;
}

Vector Starts(std::span<const Parameter> parameters) {
  return Column(parameters, &Parameter::start);
}

}  // namespace curvegp
