#include "curvegp/core/training/band.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/student_t.h"

namespace curvegp {
namespace {

constexpr Index kBandFolds = 20;
// A variance is pooled over neighbouring positions until it rests on this many values.
constexpr double kPooledResiduals = 60;
// Keeps the regression of curves on scores solvable when a fold holds most of the curves.
constexpr double kBandRidge = 1e-3;
constexpr Index kMostResiduals = 20'000;
// A position that never varies still gets this share of the mean variance, so that it has a band.
constexpr double kLeastVariance = 1e-12;

// The mean square of each row's values that are not NaN.
Vector MeanSquares(const Matrix& residuals) {
  const Vector sums = residuals.array().isNaN().select(0, residuals).rowwise().squaredNorm();
  const Vector counts = (!residuals.array().isNaN()).cast<double>().rowwise().sum();
  const Index last = residuals.rows() - 1;
  return Vector::NullaryExpr(residuals.rows(), [&](Index row) {
    double sum = sums[row];
    double count = counts[row];
    for (Index reach = 1; count < kPooledResiduals && reach <= last; ++reach) {
      for (const Index other : {row - reach, row + reach}) {
        if (other < 0 || other > last) continue;
        sum += sums[other];
        count += counts[other];
      }
    }
    return sum / count;
  });
}

// Each curve as the expansion gives it from its true scores, and from its held-out ones.
struct Expansions {
  Matrix truncated;
  Matrix predicted;
};

// The mean and the components have absorbed some of every training curve's noise. They are the
// regression of the curves on their scores, so that is repeated without each fold.
absl::StatusOr<Expansions> ExpandHeldOut(const Matrix& curves, const HeldOutScores& scores,
                                         const Groups& groups) {
  const Vector whiten = scores.truth.cwiseAbs2().rowwise().mean().cwiseSqrt().cwiseInverse();
  const auto design = [&](const Matrix& values) {
    Matrix rows = Matrix::Ones(values.rows() + 1, values.cols());
    rows.bottomRows(values.rows()) = whiten.asDiagonal() * values;
    return rows;
  };
  const Matrix truth = design(scores.truth);
  const Matrix guess = design(scores.mean);
  Matrix gram = truth * truth.transpose();
  gram.diagonal().tail(whiten.size()).array() += kBandRidge;
  const Matrix products = truth * curves.transpose();

  Expansions expansions{curves, curves};
  for (const Fold& fold : MakeFolds(groups, kBandFolds)) {
    const Matrix own = truth(Eigen::indexing::all, fold.test);
    const Matrix own_curves = curves(Eigen::indexing::all, fold.test);
    CURVEGP_ASSIGN_OR_RETURN(const Cholesky others, Cholesky::Factor(gram - own * own.transpose()));
    const Matrix basis = others.Solve(products - own * own_curves.transpose()).transpose();
    expansions.truncated(Eigen::indexing::all, fold.test) = Matrix(basis * own);
    expansions.predicted(Eigen::indexing::all, fold.test) =
        Matrix(basis * Matrix(guess(Eigen::indexing::all, fold.test)));
  }
  return expansions;
}

// An even share of the residuals that were measured, at positions that vary.
Vector SubsampleResiduals(const Matrix& standardized, const Eigen::ArrayX<bool>& varies) {
  std::vector<double> all;
  for (Index j = 0; j < standardized.cols(); ++j) {
    for (Index i = 0; i < standardized.rows(); ++i) {
      if (varies[i] && !std::isnan(standardized(i, j))) all.push_back(standardized(i, j));
    }
  }
  return AsVector(all)(Subsample(AllRows(std::ssize(all)), kMostResiduals));
}

}  // namespace

absl::StatusOr<Band> FitBand(const Matrix& measured, const Matrix& completed,
                             const Matrix& components, const HeldOutScores& scores,
                             const Groups& groups) {
  CURVEGP_ASSIGN_OR_RETURN(Expansions expansions, ExpandHeldOut(completed, scores, groups));
  Matrix variance = components.cwiseAbs2() * scores.variance;
  Vector truncation = MeanSquares(measured - expansions.truncated);
  const double least = kLeastVariance * (variance.mean() + truncation.mean());
  truncation = truncation.cwiseMax(least);
  variance.colwise() += truncation;
  const Eigen::ArrayX<bool> varies = variance.rowwise().mean().array() > 2 * least;

  const Matrix residuals = measured - expansions.predicted;
  const Vector ratios = MeanSquares(residuals.cwiseQuotient(variance.cwiseSqrt()));
  const double count = static_cast<double>(groups.size());
  const double trust = count / (count + kGroupsForUnevenVariance);
  const Vector stretch = (trust * ratios.array() + (1 - trust) * ratios.mean()).max(kLeastVariance);
  variance = stretch.asDiagonal() * variance;
  // A curve's errors are independent in each score, and in what the scores leave.
  const double effective_size = count * static_cast<double>(components.cols() + 1);
  const Calibration calibration =
      FitCalibration(SubsampleResiduals(residuals.cwiseQuotient(variance.cwiseSqrt()), varies),
                     std::ssize(groups), effective_size);
  return Band{truncation, stretch, calibration, std::move(expansions.predicted),
              std::move(variance)};
}

}  // namespace curvegp
