#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/band.h"
#include "curvegp/core/training/held_out_error.h"
#include "curvegp/core/training/number_training.h"

namespace curvegp {
namespace {

constexpr Index kMostScores = 24;
constexpr Index kCurvesForComponents = 2000;
// A score is kept if it takes this share off the curves' held-out squared error,
constexpr double kSmallestScoreGain = 0.005;
// and more of its own variance than the best of many candidates would by chance, per group.
constexpr double kChanceGain = 4;
// The search ends at this many scores in a row that are not kept.
constexpr int kMostScoresMissed = 3;
// Scores after these get a brief search, among the preprocessings that suited the first.
constexpr Index kMajorScores = 2;
constexpr Index kExampleCurves = 4;

struct Expansion {
  Vector mean;
  Matrix components;
  // A row per component and a column per curve.
  Matrix scores;
  // The curves' variance about their mean, averaged along the axis.
  double variance;
};

Expansion Expand(const Matrix& curves, const Axis& axis) {
  const Spread spread = SpreadOfRows(curves);
  const Matrix centered = curves.colwise() - spread.mean;
  const Matrix some =
      centered(Eigen::indexing::all, Subsample(AllRows(curves.cols()), kCurvesForComponents));
  const Index limit = std::clamp<Index>(curves.cols() / 3, 1, kMostScores);
  Matrix components = PrincipalComponents(some, axis.weights(), limit);
  Matrix scores = Matrix(axis.weights().asDiagonal() * components).transpose() * centered;
  return {spread.mean, std::move(components), std::move(scores),
          axis.weights().dot(centered.cwiseAbs2().rowwise().mean())};
}

// The scores that are worth predicting, of which the first always is.
struct KeptScores {
  RowList components;
  std::vector<NumberModel> models;
  std::vector<OutOfFold> held_out;
};

absl::StatusOr<KeptScores> TrainScores(const TrainingSet& set, const RowList& rows,
                                       const Expansion& expansion, const SearchSpace& space,
                                       const TrainContext& context, TargetInfo& info) {
  const double groups = static_cast<double>(RestrictGroups(set.groups, rows).size());
  const SearchBudget budget(std::ssize(rows), context.options().solver);
  SearchSpace narrowed = space;
  KeptScores kept;
  double error = expansion.variance;
  for (Index k = 0, misses = 0; k < expansion.scores.rows() && misses < kMostScoresMissed; ++k) {
    const Vector values = expansion.scores.row(k);
    const double variance = values.cwiseAbs2().mean();
    if (k > 0 && variance < kSmallestScoreGain * error) break;
    const bool major = k < kMajorScores;
    // How many scores there will be is not known, so each takes a share of what is left.
    const TrainContext step = context.Step(1 - std::pow(0.7, k), 1 - std::pow(0.7, k + 1));
    CURVEGP_ASSIGN_OR_RETURN(
        TrainedNumber score,
        FitNumber(set, {.name = info.name, .rows = rows, .values = values, .transformed = values},
                  major ? space : narrowed, major ? budget : budget.WithFinalists(1), step));
    const double gain = variance - std::pow(score.info.held_out_rmse, 2);
    if (k > 0 && (gain < kSmallestScoreGain * error || gain < kChanceGain / groups * variance)) {
      ++misses;
      continue;
    }
    misses = 0;
    error -= std::max(gain, 0.0);
    if (k == 0) {
      info.method = score.info.method;
      NoteDisagreement(set, score, context);
      narrowed = space.NarrowedTo(score.ranking);
    }
    AddLatent(fmt::format("score {}", k + 1), std::move(score.info.candidates), info);
    kept.components.push_back(k);
    kept.models.push_back(std::move(score.model));
    kept.held_out.push_back(std::move(score.out_of_fold));
  }
  return kept;
}

// What turns a variance on a score's members' scale into one of the score.
double VarianceScale(const NumberModel& score) { return std::pow(score.output.StddevScale(), 2); }

HeldOutScores InOwnUnits(const KeptScores& kept, const Expansion& expansion) {
  const Matrix truth = expansion.scores(kept.components, Eigen::indexing::all);
  HeldOutScores scores{truth, truth, truth};
  for (Index k = 0; k < truth.rows(); ++k) {
    const TargetScale& scale = kept.models[k].output.scale;
    scores.mean.row(k) = scale.center + scale.scale * kept.held_out[k].mean.array();
    scores.variance.row(k) = VarianceScale(kept.models[k]) * kept.held_out[k].variance;
  }
  return scores;
}

HeldOutCurve HeldOut(const OutputCalibration& output, const Matrix& measured, const Band& band,
                     Index j) {
  const double half_width = output.calibration.HalfWidth(kDefaultLevel);
  HeldOutCurve curve;
  for (Index i = 0; i < measured.rows(); ++i) {
    const Estimate estimate = output.Summarize({band.mean(i, j), band.variance(i, j)}, half_width);
    curve.reference.push_back(output.scale.ToTarget(measured(i, j)));
    curve.mean.push_back(estimate.mean);
    curve.lower.push_back(estimate.lower);
    curve.upper.push_back(estimate.upper);
  }
  return curve;
}

void RecordAverages(const OutputCalibration& output, const Band& band, TargetInfo& info) {
  for (const Index j : EvenlySpaced(band.mean.cols(), kMostHeldOut)) {
    Eigen::Vector2d sums = Eigen::Vector2d::Zero();
    for (Index i = 0; i < band.mean.rows(); ++i) {
      const Estimate estimate = output.Summarize({band.mean(i, j), band.variance(i, j)}, 0);
      sums += Eigen::Vector2d(estimate.mean, estimate.stddev);
    }
    sums /= static_cast<double>(band.mean.rows());
    info.held_out_average_means.push_back(sums[0]);
    info.held_out_average_stddevs.push_back(sums[1]);
  }
}

void RecordHeldOut(const TrainingSet& set, const RowList& rows, const Groups& groups,
                   const OutputCalibration& output, const Matrix& measured, const Band& band,
                   TargetInfo& info) {
  Matrix squares = Matrix::Zero(measured.rows(), measured.cols());
  Matrix references =
      measured.unaryExpr([&](double value) { return output.scale.ToTarget(value); });
  double inside = 0;
  for (Index j = 0; j < measured.cols(); ++j) {
    const HeldOutCurve curve = HeldOut(output, measured, band, j);
    for (Index i = 0; i < measured.rows(); ++i) {
      if (std::isnan(measured(i, j))) continue;
      squares(i, j) = std::pow(curve.reference[i] - curve.mean[i], 2);
      inside += curve.lower[i] <= curve.reference[i] && curve.reference[i] <= curve.upper[i];
    }
  }
  const Matrix known = (!measured.array().isNaN()).cast<double>();
  info.held_out_rmse = std::sqrt(squares.sum() / known.sum());
  info.held_out_coverage = inside / known.sum();
  info.held_out_rmse_along =
      ToStdVector(squares.rowwise().sum().cwiseQuotient(known.rowwise().sum()).cwiseSqrt());

  const Vector errors = squares.colwise().sum().cwiseQuotient(known.colwise().sum());
  const auto or_zero = [&](const Matrix& values) -> Matrix {
    return (known.array() > 0).select(values, 0);
  };
  references.colwise() -= or_zero(references).rowwise().sum().cwiseQuotient(known.rowwise().sum());
  // Each curve counts by its measured points, as it does in the RMSE.
  const double points = known.sum() / static_cast<double>(known.cols());
  const Vector losses = squares.colwise().sum() / points;
  const Vector baseline = or_zero(references.cwiseAbs2()).colwise().sum() / points;
  info.held_out_range = RangeOfError(TargetKind::kCurve, losses, baseline - losses, groups);

  RowList order = AllRows(measured.cols());
  std::ranges::stable_sort(order, {}, [&](Index j) { return errors[j]; });
  for (const Index rank : EvenlySpaced(measured.cols(), kExampleCurves)) {
    info.held_out_curves.push_back(HeldOut(output, measured, band, order[rank]));
    info.held_out_curves.back().id = set.ids[rows[order[rank]]];
  }
}

}  // namespace

absl::StatusOr<TrainedTarget> TrainCurve(const TrainingSet& set, const TrainingSet::Column& column,
                                         const SearchSpace& space, const TrainContext& context) {
  const RowList& rows = column.rows;
  const auto& [axis, measured, completed] = *column.responses;
  const Expansion expansion = Expand(completed, axis);
  if (expansion.scores.rows() == 0) return InvalidArgument("its curves are nearly all the same");
  TargetInfo info{.name = column.name,
                  .kind = TargetKind::kCurve,
                  .transform = std::string(column.transform.name()),
                  .samples = rows.size(),
                  .grid = axis.definition().used,
                  .units = axis.definition().units};
  CURVEGP_ASSIGN_OR_RETURN(KeptScores kept,
                           TrainScores(set, rows, expansion, space, context, info));

  const Matrix components = expansion.components(Eigen::indexing::all, kept.components);
  const Groups groups = RestrictGroups(set.groups, rows);
  CURVEGP_ASSIGN_OR_RETURN(const Band band, FitBand(measured, completed, components,
                                                    InOwnUnits(kept, expansion), groups));
  Vector noise = band.truncation;
  for (Index k = 0; const NumberModel& score : kept.models) {
    noise += VarianceScale(score) * score.NoiseVariance() * components.col(k++).cwiseAbs2();
  }
  CurveModel model{.output = {{column.transform}, band.calibration, column.bounds},
                   .mean = expansion.mean,
                   .components = components,
                   .scores = std::move(kept.models),
                   .stretch = band.stretch,
                   .noise_variance = band.stretch.cwiseProduct(noise)};
  RecordHeldOut(set, rows, groups, model.output, measured, band, info);
  RecordAverages(model.output, band, info);
  const Eigen::Vector4d extremes(completed.minCoeff(), completed.maxCoeff(), band.mean.minCoeff(),
                                 band.mean.maxCoeff());
  return TrainedTarget{{std::move(model), TargetLimits::Around(extremes, std::ssize(groups))},
                       std::move(info)};
}

}  // namespace curvegp
