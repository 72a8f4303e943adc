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

// Pairs of curves that the sample could have: as many as the multiplications allow.
constexpr Index kFewestPairs = 2;
constexpr Index kMostPairs = 24;
constexpr size_t kMostCost = 20'000'000'000;
// The imputations from which each rehearsed prediction's error is taken.
constexpr Index kRehearsalPairs = 8;
// Of a standard deviation: wide enough to pass over wiggles that no few measurements could resolve.
constexpr double kSecantStep = 0.5;

// Without the suspects, of which one can outweigh all other held-out errors.
double TrustedSquaredError(const TargetInfo& info) {
  double sum = 0;
  double count = 0;
  for (const HeldOutSample& sample : info.held_out) {
    if (sample.suspect) continue;
    sum += std::pow(sample.mean - sample.reference, 2);
    ++count;
  }
  return count > 0 ? sum / count : std::pow(info.held_out_rmse, 2);
}

// Tries measurements on curves that one sample could have.
class Rehearsal {
 public:
  // Empty `covariates` are taken from the most similar training example.
  Rehearsal(const ModelParts& parts, size_t target, Readings measured, const Vector& covariates,
            Index pairs)
      : parts_(parts),
        target_(parts.targets[target]),
        measured_(std::move(measured)),
        completion_(parts.distribution, parts.layout, measured_) {
    cases_ = WithCovariates(completion_.Imputations(pairs),
                            Vector::Zero(parts.layout.covariate_rows().size));
    for (auto column : cases_.colwise()) {
      Rows(column, parts.layout.covariate_rows()) =
          covariates.size() > 0 ? covariates : LikelyCovariates(column);
    }
    // The held-out error is the better figure, unless the training curves had gaps too.
    floor_ = target_.output()
                 ? std::min(TrustedSquaredError(parts.info.targets[target]), StatedVariance())
                 : 0;
  }

  std::vector<Linearization> Linearize() const {
    const CurveDistribution& distribution = parts_.distribution;
    const Index pairs = cases_.cols() / 2;
    const Index count = distribution.variances.size();
    std::vector<Linearization> linear;
    for (Index j = 0; j < cases_.cols(); ++j) {
      const Matrix& root = completion_.ClusterOf(j % pairs, pairs).root;
      Matrix moved = cases_.col(j).replicate(1, count + 1);
      moved.topLeftCorner(parts_.layout.points(), count) +=
          (kSecantStep * distribution.scale.cwiseInverse()).asDiagonal() *
          (distribution.components.transpose() * root);
      const Matrix means = Means(moved);
      linear.push_back({root, (means.leftCols(count).colwise() - means.col(count)) / kSecantStep});
    }
    return linear;
  }

  // Once `rows` are measured too.
  double ExpectedError(const std::vector<Index>& rows) const {
    double loss = 0;
    for (Index j = 0; j < cases_.cols(); ++j) {
      const Completion completion(parts_.distribution, parts_.layout, ReadingsOf(j, rows));
      const Vector covariates = Rows(cases_, parts_.layout.covariate_rows()).col(j);
      loss += Loss(Means(WithCovariates(completion.Imputations(kRehearsalPairs, j), covariates)));
    }
    return Error(loss);
  }

  double CompleteError() const {
    const Matrix means = Means(cases_);
    double loss = 0;
    for (const auto column : means.colwise()) loss += Loss(column);
    return Error(loss);
  }

 private:
  Vector LikelyCovariates(const VectorView& inputs) const {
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

  double StatedVariance() const {
    const LatentMoments latents = target_.Predict(parts_.layout, cases_);
    Prediction stated;
    for (Index j = 0; j < cases_.cols(); ++j) target_.Summarize(latents, j, 0, stated);
    for (const CurveEstimate& curve : stated.curves) {
      stated.estimates.insert(stated.estimates.end(), curve.begin(), curve.end());
    }
    double sum = 0;
    for (const Estimate& estimate : stated.estimates) sum += std::pow(estimate.stddev, 2);
    return sum / static_cast<double>(stated.estimates.size());
  }

  // Of answering with the average of `means`.
  double Loss(const Matrix& means) const {
    return target_.output() ? floor_ + RowVariances(means).mean()
                            : 1 - means.rowwise().mean().maxCoeff();
  }

  double Error(double summed_loss) const {
    const double loss = summed_loss / static_cast<double>(cases_.cols());
    return target_.output() ? std::sqrt(loss) : loss;
  }

  Readings ReadingsOf(Index which, const std::vector<Index>& rows) const {
    const CurveDistribution& distribution = parts_.distribution;
    std::mt19937_64 engine(which);
    std::normal_distribution<double> normal;
    Readings readings = measured_;
    for (const Index row : rows) {
      const double noise =
          distribution.smooths ? distribution.residual[row] / distribution.scale[row] : 0;
      const auto [axis, point] = parts_.layout.PointAt(row);
      readings.push_back(
          {row, axis.coordinates()[point], cases_(row, which) + noise * normal(engine)});
    }
    std::ranges::stable_sort(readings, {}, &Reading::row);
    return readings;
  }

  const ModelParts& parts_;
  const TargetModel& target_;
  Readings measured_;
  Completion completion_;
  // Whole columns of inputs.
  Matrix cases_;
  // The mean squared error that is left when the curves are known.
  double floor_;
};

struct Known {
  Readings readings = {};
  Vector covariates = {};
  bool complete = false;
};

absl::StatusOr<Known> Read(const Layout& layout, const std::optional<Sample>& sample) {
  Known known;
  if (!sample) return known;
  Vector column(layout.size());
  CURVEGP_ASSIGN_OR_RETURN(known.complete, layout.Read(*sample, column));
  known.covariates = Rows(column, layout.covariate_rows());
  if (std::ranges::all_of(sample->curves, [](const Curve& c) { return c.values.empty(); }))
    return known;
  CURVEGP_ASSIGN_OR_RETURN(known.readings, layout.ReadingsOf(*sample));
  return known;
}

Index AffordablePairs(const Model& model, int steps) {
  const size_t predictions = 2 * (Completion::kPairs + 2 * kRehearsalPairs * (steps + 1));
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
  CURVEGP_ASSIGN_OR_RETURN(const Known known, Read(parts.layout, query.measured));
  const Rehearsal rehearsal(parts, target, known.readings, known.covariates,
                            AffordablePairs(model, query.count));
  Suggestions found{.target = parts.info.targets[target].name,
                    .current_error = rehearsal.ExpectedError({})};
  if (!std::isfinite(found.current_error)) return OverflowError();
  // More knowledge never raises the expected error, though a finite rehearsal may say so.
  found.complete_error = std::min(found.current_error, rehearsal.CompleteError());
  if (known.complete) return found;

  std::vector<Index> rows;
  double error = found.current_error;
  for (const Measurement& next :
       Rank(parts.distribution, OpenMeasurements(parts.layout, known.readings),
            rehearsal.Linearize(), query.count)) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    rows.insert(rows.end(), next.begin(), next.end());
    error = std::clamp(rehearsal.ExpectedError(rows), found.complete_error, error);
    found.steps.push_back(Describe(parts.layout, next, error));
  }
  return found;
}

}  // namespace curvegp
