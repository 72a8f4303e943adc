// Scores predictions of numbers and of curves. A number is treated as a curve of one point.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "curvegp/core/analysis/scorer.h"
#include "curvegp/core/dataset/target_columns.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// A running mean and sum of squared deviations, by Welford's method.
struct RunningMoments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void Add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
};

Outcome PredictTheMean(double mean, double stddev, Outcome outcome) {
  constexpr double kHalfWidth = 1.959963984540054;
  const double z = (outcome.reference - mean) / stddev;
  outcome.estimate = {mean, stddev, mean - kHalfWidth * stddev, mean + kHalfWidth * stddev};
  outcome.outlier = false;
  outcome.log_density = -z * z / 2 - std::log(stddev * std::sqrt(2 * std::numbers::pi));
  return outcome;
}

// The references' sum of squares about their mean at each position, and its degrees of freedom.
std::pair<double, double> SumOfSquares(const std::vector<Outcome>& outcomes) {
  std::map<std::optional<double>, RunningMoments> spreads;
  for (const Outcome& outcome : outcomes) spreads[outcome.position].Add(outcome.reference);
  double squares = 0;
  for (const auto& entry : spreads) squares += entry.second.squares;
  return {squares, static_cast<double>(outcomes.size() - spreads.size())};
}

Metrics ComputeMetrics(const std::vector<Outcome>& outcomes, double squares, double degrees) {
  const double count = static_cast<double>(outcomes.size());
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    for (const Outcome& outcome : outcomes) sum += term(outcome);
    return sum / count;
  };
  const auto error = [](const Outcome& o) { return o.estimate.mean - o.reference; };
  const double squared_error = mean_of([&](const Outcome& o) { return error(o) * error(o); });
  return {.rmse = std::sqrt(squared_error),
          .bias = mean_of(error),
          .r2 = 1 - squared_error * count / squares,
          .rpd = std::sqrt(squares / degrees / squared_error),
          .coverage = mean_of([](const Outcome& o) {
            return o.estimate.lower <= o.reference && o.reference <= o.estimate.upper;
          }),
          .log_predictive_probability = mean_of([](const Outcome& o) { return o.log_density; }),
          .width = mean_of([](const Outcome& o) { return o.estimate.upper - o.estimate.lower; }),
          .flagged = mean_of([](const Outcome& o) { return o.outlier; })};
}

class RegressionScorer : public Scorer {
 public:
  explicit RegressionScorer(const Target& test) : test_(test) {}

  absl::Status StartFold(const TargetModel& model, const TargetInfo& info,
                         const Target& training) override {
    model_ = &model;
    if (info.kind == TargetKind::kCurve) {
      CURVEGP_ASSIGN_OR_RETURN(axis_, Axis::Create({info.name, info.grid, info.grid,
                                                    IsImpedance(info.name), info.units}));
    }
    by_position_.assign(model.Outputs(), {});
    pooled_ = {};
    for (size_t sample = 0; sample < training.size(); ++sample) {
      if (!training.Known(sample)) continue;
      CURVEGP_ASSIGN_OR_RETURN(const Vector values, References(training, sample));
      for (Index i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) continue;
        by_position_[i].Add(values[i]);
        pooled_.Add(values[i]);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Add(const Trial& trial, const LatentMoments& latents) override {
    CURVEGP_ASSIGN_OR_RETURN(const Vector references, References(test_, trial.sample));
    const OutputCalibration& output = *model_->output();
    const double half_width = model_->HalfWidth(kDefaultLevel);
    for (Index i = 0; i < references.size(); ++i) {
      if (axis_ && std::isnan(references[i])) continue;
      const PredictiveMoments moments =
          axis_ ? std::get<CurveModel>(model_->kind).MomentsAt(latents, i, 0)
                : std::get<NumberModel>(model_->kind).MomentsAt(latents, 0);
      Outcome outcome{trial, references[i], output.Summarize(moments, half_width),
                      output.LogDensity(moments, references[i])};
      if (axis_) outcome.position = axis_->definition().used[i];
      if (!std::isfinite(outcome.estimate.mean + outcome.estimate.upper + outcome.log_density)) {
        return InvalidArgument(
            "it has no finite score: its curve is far from the others, or its \"{}\" is outside "
            "the "
            "transform's range",
            test_.name);
      }
      outcomes_.push_back(outcome);
      // At a position where the training curves never vary, or are missing, the baseline uses the
      // moments pooled over all positions.
      const RunningMoments& spread = by_position_[i].squares > 0 ? by_position_[i] : pooled_;
      baseline_.push_back(
          PredictTheMean(by_position_[i].count > 0 ? by_position_[i].mean : pooled_.mean,
                         std::sqrt(spread.squares / spread.count), outcome));
    }
    ++samples_;
    return absl::OkStatus();
  }

  absl::Status Conclude(Evaluation& evaluation) override {
    std::ranges::stable_sort(outcomes_, {}, &Outcome::sample);
    const auto [squares, degrees] = SumOfSquares(outcomes_);
    if (squares == 0) {
      return InvalidArgument("the test samples need at least two different values of \"{}\"",
                             test_.name);
    }
    evaluation.targets.push_back({test_.name, samples_, ComputeMetrics(outcomes_, squares, degrees),
                                  ComputeMetrics(baseline_, squares, degrees),
                                  std::move(outcomes_)});
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Vector> References(const Target& target, size_t sample) const {
    if (axis_) return Measured(target.curves[sample], *axis_);
    return Vector::Constant(1, target.values[sample].value_or(NAN)).eval();
  }

  const Target& test_;
  size_t samples_ = 0;
  std::vector<Outcome> outcomes_;
  std::vector<Outcome> baseline_;

  // The state of the current fold. The moments are those of its training references, at each
  // position and pooled over all positions.
  const TargetModel* model_ = nullptr;
  std::optional<Axis> axis_;
  std::vector<RunningMoments> by_position_;
  RunningMoments pooled_;
};

}  // namespace

std::unique_ptr<Scorer> EstimateScorer(const Target& test) {
  return std::make_unique<RegressionScorer>(test);
}

}  // namespace curvegp
