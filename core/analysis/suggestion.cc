#include "curvegp/core/analysis/suggestion.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "curvegp/core/analysis/ranking.h"
#include "curvegp/core/curves/completion.h"
#include "curvegp/core/models/inference.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// The simulation uses as many antithetic pairs of imputed curves as a budget of kMostCost
// multiplications allows, within these bounds.
constexpr Index kFewestPairs = 2;
constexpr Index kMostPairs = 24;
constexpr size_t kMostCost = 20'000'000'000;
// The antithetic pairs of imputations that estimate the error of each simulated prediction.
constexpr Index kInnerPairs = 8;
// The finite-difference step, in standard deviations of the scores. It is wide enough to smooth
// over wiggles that a few measurements could not resolve.
constexpr double kSecantStep = 0.5;

// The held-out mean squared error, without the samples whose reference value is suspect: one of
// those can outweigh all the other errors.
double HeldOutMseWithoutSuspects(const TargetInfo& info) {
  double sum = 0;
  double count = 0;
  for (const HeldOutSample& sample : info.held_out) {
    if (sample.suspect) continue;
    sum += std::pow(sample.mean - sample.reference, 2);
    ++count;
  }
  return count > 0 ? sum / count : std::pow(info.held_out_rmse, 2);
}

// Estimates by Monte Carlo the prediction error that further measurements would leave. Each
// imputation of the sample's curves in turn plays the true curves, and is measured.
class MeasurementSimulator {
 public:
  // Empty `covariates` are taken from the most similar training example.
  MeasurementSimulator(const ModelParts& parts, size_t target, Readings measured,
                       const Vector& covariates, Index pairs)
      : parts_(parts),
        target_(parts.targets[target]),
        measured_(std::move(measured)),
        completion_(parts.distribution, parts.layout, measured_) {
    imputations_ = WithCovariates(completion_.Imputations(pairs),
                                  Vector::Zero(parts.layout.covariate_rows().size));
    for (auto column : imputations_.colwise()) {
      Rows(column, parts.layout.covariate_rows()) =
          covariates.size() > 0 ? covariates : NearestExampleCovariates(column);
    }
    // The held-out error is the better figure, unless the training curves had gaps too.
    irreducible_mse_ = target_.output()
                           ? std::min(HeldOutMseWithoutSuspects(parts.info.targets[target]),
                                      MeanPredictiveVariance())
                           : 0;
  }

  absl::StatusOr<std::vector<Linearization>> Linearize(const Cancelled& cancelled) const {
    const CurveDistribution& distribution = parts_.distribution;
    const Index pairs = imputations_.cols() / 2;
    const Index count = distribution.variances.size();
    std::vector<Linearization> linear;
    for (Index j = 0; j < imputations_.cols(); ++j) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      const Matrix& root = completion_.ClusterOf(j % pairs, pairs).root;
      Matrix moved = imputations_.col(j).replicate(1, count + 1);
      moved.topLeftCorner(parts_.layout.points(), count) +=
          (kSecantStep * distribution.scale.cwiseInverse()).asDiagonal() *
          (distribution.components.transpose() * root);
      const Matrix means = Means(moved);
      linear.push_back({root, (means.leftCols(count).colwise() - means.col(count)) / kSecantStep});
    }
    return linear;
  }

  // The expected error once the points at `rows` have been measured too.
  absl::StatusOr<double> ExpectedError(const std::vector<Index>& rows,
                                       const Cancelled& cancelled) const {
    double loss = 0;
    for (Index j = 0; j < imputations_.cols(); ++j) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      const Completion completion(parts_.distribution, parts_.layout, SimulateReadings(j, rows));
      const Vector covariates = Rows(imputations_, parts_.layout.covariate_rows()).col(j);
      loss += Loss(Means(WithCovariates(completion.Imputations(kInnerPairs, j), covariates)));
    }
    return Error(loss);
  }

  double CompleteError() const {
    const Matrix means = Means(imputations_);
    double loss = 0;
    for (const auto column : means.colwise()) loss += Loss(column);
    return Error(loss);
  }

 private:
  Vector NearestExampleCovariates(const VectorView& inputs) const {
    const Index points = parts_.layout.points();
    Index nearest = 0;
    (parts_.distribution.scale.asDiagonal() *
     (parts_.examples.topRows(points).colwise() - inputs.head(points)))
        .colwise()
        .squaredNorm()
        .minCoeff(&nearest);
    return parts_.examples.col(nearest).tail(inputs.size() - points);
  }

  Matrix Means(const Matrix& inputs) const { return target_.Medians(parts_.layout, inputs); }

  double MeanPredictiveVariance() const {
    const LatentMoments latents = target_.Predict(parts_.layout, imputations_);
    Prediction prediction;
    for (Index j = 0; j < imputations_.cols(); ++j) target_.Summarize(latents, j, 0, prediction);
    for (const CurveEstimate& curve : prediction.curves) {
      prediction.estimates.insert(prediction.estimates.end(), curve.begin(), curve.end());
    }
    double sum = 0;
    for (const Estimate& estimate : prediction.estimates) sum += std::pow(estimate.stddev, 2);
    return sum / static_cast<double>(prediction.estimates.size());
  }

  // The expected loss of predicting the average of the columns of `means`: the squared error or,
  // for classes, the probability of a wrong label.
  double Loss(const Matrix& means) const {
    return target_.output() ? irreducible_mse_ + RowVariances(means).mean()
                            : 1 - means.rowwise().mean().maxCoeff();
  }

  double Error(double summed_loss) const {
    const double loss = summed_loss / static_cast<double>(imputations_.cols());
    return target_.output() ? std::sqrt(loss) : loss;
  }

  Readings SimulateReadings(Index which, const std::vector<Index>& rows) const {
    const CurveDistribution& distribution = parts_.distribution;
    std::mt19937_64 engine(which);
    std::normal_distribution<double> normal;
    Readings readings = measured_;
    for (const Index row : rows) {
      const double noise =
          distribution.smooths ? distribution.residual[row] / distribution.scale[row] : 0;
      const auto [axis, point] = parts_.layout.PointAt(row);
      readings.push_back(
          {row, axis.coordinates()[point], imputations_(row, which) + noise * normal(engine)});
    }
    std::ranges::stable_sort(readings, {}, &Reading::row);
    return readings;
  }

  const ModelParts& parts_;
  const TargetModel& target_;
  Readings measured_;
  Completion completion_;
  // Complete model inputs, with a column per imputation.
  Matrix imputations_;
  // The mean squared error that is left when the curves are known.
  double irreducible_mse_;
};

struct MeasuredInputs {
  Readings readings = {};
  Vector covariates = {};
  bool complete = false;
};

absl::StatusOr<MeasuredInputs> ReadMeasured(const Layout& layout,
                                            const std::optional<Sample>& sample) {
  MeasuredInputs inputs;
  if (!sample) return inputs;
  CURVEGP_RETURN_IF_ERROR(layout.CheckCovariates(*sample));
  Vector column(layout.size());
  CURVEGP_ASSIGN_OR_RETURN(inputs.complete, layout.Read(*sample, column));
  inputs.covariates = Rows(column, layout.covariate_rows());
  if (std::ranges::all_of(sample->curves, [](const Curve& c) { return c.values.empty(); }))
    return inputs;
  CURVEGP_ASSIGN_OR_RETURN(inputs.readings, layout.ReadingsOf(*sample));
  return inputs;
}

Index AffordablePairs(const Model& model, int steps) {
  const size_t predictions = 2 * (Completion::kPairs + 2 * kInnerPairs * (steps + 1));
  return std::clamp(static_cast<Index>(kMostCost / predictions / (model.PredictionCost() + 1)),
                    kFewestPairs, kMostPairs);
}

Suggestions::Step Describe(const Layout& layout, const Measurement& measurement, double error) {
  Suggestions::Step step{{}, 0, error};
  for (const Index row : measurement) {
    const auto [axis, point] = layout.PointAt(row);
    step.curves.push_back(axis.name());
    step.position = axis.definition().used[point];
  }
  return step;
}

}  // namespace

absl::StatusOr<Suggestions> Suggest(const Model& model, const SuggestionQuery& query,
                                    const Cancelled& cancelled) {
  if (query.count < 1 || query.count > kMostSuggestions) {
    return InvalidArgument("the count is {}, but must be from 1 to {}", query.count,
                           kMostSuggestions);
  }
  const ModelParts& parts = model.parts();
  CURVEGP_ASSIGN_OR_RETURN(const size_t target, model.FindTarget(query.target));
  CURVEGP_ASSIGN_OR_RETURN(const MeasuredInputs inputs, ReadMeasured(parts.layout, query.measured));
  const MeasurementSimulator simulator(parts, target, inputs.readings, inputs.covariates,
                                       AffordablePairs(model, query.count));
  Suggestions found{.target = parts.info.targets[target].name};
  CURVEGP_ASSIGN_OR_RETURN(found.current_error, simulator.ExpectedError({}, cancelled));
  if (!std::isfinite(found.current_error)) return OverflowError();
  // More measurements never raise the expected error, though Monte Carlo noise may suggest so.
  found.complete_error = std::min(found.current_error, simulator.CompleteError());
  if (inputs.complete) return found;

  CURVEGP_ASSIGN_OR_RETURN(std::vector<Linearization> linear, simulator.Linearize(cancelled));
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<Measurement> ranked,
      RankByVarianceReduction(parts.distribution,
                              CandidateMeasurements(parts.layout, inputs.readings),
                              std::move(linear), query.count, cancelled));
  std::vector<Index> rows;
  double error = found.current_error;
  for (const Measurement& next : ranked) {
    rows.insert(rows.end(), next.begin(), next.end());
    CURVEGP_ASSIGN_OR_RETURN(const double expected, simulator.ExpectedError(rows, cancelled));
    error = std::clamp(expected, found.complete_error, error);
    found.steps.push_back(Describe(parts.layout, next, error));
  }
  return found;
}

}  // namespace curvegp
