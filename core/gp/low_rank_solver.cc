// With L L^T the covariance of the inducing rows and k a row's covariances with them, the row has
// features z = L^-1 k, and its value is z . w for weights w of unit prior variance. The prior
// variance that z misses joins the row's noise (the FITC approximation). A linear kernel, such as
// GP-FGAM's, is spanned by as many rows as it has features, and this is then its exact weight
// space.
#include <algorithm>
#include <cmath>

#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/gram.h"
#include "curvegp/core/gp/solver.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

using RowList = std::vector<Index>;

constexpr size_t kFolds = 10;
// Rows are worked a block at a time, so memory does not grow with their number.
constexpr Index kBlockRows = 256;
// A row adds nothing to the basis if the others give all but this share of the usual variance.
constexpr double kSpanned = 10 * kNoiseFloor;

// Whole groups, one after another. Folds are the unit of parallel work too, so sums do not depend
// on the number of cores.
struct Fold {
  RowList rows;
  std::vector<bool> ends_group;
};

std::vector<Fold> Deal(const Groups& groups) {
  std::vector<Fold> folds(std::min(kFolds, groups.size()));
  for (size_t g = 0; g < groups.size(); ++g) {
    Fold& fold = folds[g % kFolds];
    fold.rows.insert(fold.rows.end(), groups[g].begin(), groups[g].end());
    fold.ends_group.resize(fold.rows.size());
    fold.ends_group.back() = true;
  }
  return folds;
}

// With N the noise's covariance and Z the features with the targets as a last row.
struct Sums {
  // The lower triangle of Z N^-1 Z^T.
  Matrix products;
  double noise_log_determinant = 0;
};

// Zero in the lower triangle. The rest is never touched, and so takes no memory.
Matrix EmptyTriangle(Index size) {
  Matrix triangle(size, size);
  triangle.triangularView<Eigen::Lower>().setZero();
  return triangle;
}

// The posterior of w, and how likely the targets were.
struct Weights {
  Cholesky precision;
  Vector mean;
  double squared_distance;
  double log_determinant;
};

// From all the folds but `skipped`, which may be none of them.
absl::StatusOr<Weights> FitWeights(const std::vector<Sums>& parts, size_t skipped) {
  const Index size = parts.front().products.rows() - 1;
  Matrix products = EmptyTriangle(size);
  products.diagonal().setOnes();
  Vector with_targets = Vector::Zero(size + 1);
  double noise_log_determinant = 0;
  for (size_t k = 0; k < parts.size(); ++k) {
    if (k == skipped) continue;
    for (Index j = 0; j < size; ++j) {
      products.col(j).tail(size - j) += parts[k].products.col(j).segment(j, size - j);
    }
    with_targets += parts[k].products.row(size);
    noise_log_determinant += parts[k].noise_log_determinant;
  }
  CURVEGP_ASSIGN_OR_RETURN(Cholesky precision, Cholesky::Factor(std::move(products)));
  const Vector mean = precision.Solve(with_targets.head(size));
  const double log_determinant = noise_log_determinant + precision.LogDeterminant();
  return Weights{std::move(precision), mean, with_targets[size] - with_targets.head(size).dot(mean),
                 log_determinant};
}

class LowRank : public Solver {
 public:
  LowRank(std::vector<Kernel> kernels, FeatureSource source, std::vector<Points> basis,
          const Cholesky& cholesky, double noise_floor, Cancelled cancelled)
      : kernels_(std::move(kernels)),
        source_(std::move(source)),
        basis_(std::move(basis)),
        whitener_(cholesky.InverseLower()),
        noise_floor_(noise_floor),
        cancelled_(std::move(cancelled)) {}

  const std::vector<Points>& basis() const override { return basis_; }

  absl::StatusOr<Conditioned> Condition(const Observations& observations,
                                        const Groups& groups) const override {
    const std::vector<Fold> folds = Deal(groups);
    std::vector<Sums> parts(folds.size());
    tbb::parallel_for(size_t{0}, folds.size(),
                      [&](size_t k) { parts[k] = Sum(observations, folds[k]); });
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled_));
    CURVEGP_ASSIGN_OR_RETURN(Weights all, FitWeights(parts, parts.size()));

    const Index rows = observations.targets.size();
    const bool lone_rows = std::ssize(groups) == rows && observations.variances.group == 0;
    Marginals held_out{Vector(rows), Vector(rows)};
    std::vector<absl::Status> statuses(folds.size());
    tbb::parallel_for(size_t{0}, folds.size(), [&](size_t k) {
      if (lone_rows) return HoldOut(observations, folds[k], all, true, held_out);
      const absl::StatusOr<Weights> others = FitWeights(parts, k);
      statuses[k] = others.status();
      if (others.ok()) HoldOut(observations, folds[k], *others, false, held_out);
    });
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled_));
    for (const absl::Status& status : statuses) CURVEGP_RETURN_IF_ERROR(status);

    parts.clear();
    const double likelihood = NegativeLogDensity(rows, all.squared_distance, all.log_determinant);
    CURVEGP_ASSIGN_OR_RETURN(Posterior posterior, OnBasis(std::move(all)));
    return Conditioned{std::move(posterior), likelihood, std::move(held_out)};
  }

 private:
  struct Block {
    RowList rows;
    // With the targets, less their prior mean, as a last row.
    Matrix features;
    // Of each row alone.
    Vector noise;
  };

  Index size() const { return whitener_.rows(); }

  Block Project(const Observations& observations, const Fold& fold, Index first) const {
    const Index count = std::min(kBlockRows, std::ssize(fold.rows) - first);
    const RowList rows(fold.rows.begin() + first, fold.rows.begin() + first + count);
    const std::vector<Features> terms = source_(rows);
    Queries queries(size(), count);
    for (size_t t = 0; t < terms.size(); ++t) queries.Add(kernels_[t], basis_[t], terms[t]);

    Matrix features(size() + 1, count);
    whitener_.MultiplyInto(queries.cross, features.topRows(size()));
    features.row(size()) = observations.targets(rows) - queries.prior.mean;
    const Vector missed =
        queries.prior.variance - features.topRows(size()).colwise().squaredNorm().transpose();
    Vector measured = observations.variances.row * observations.noise.inflation(rows);
    if (observations.noise.known.size() > 0) measured += observations.noise.known(rows);
    return {rows, std::move(features), (missed.cwiseMax(0) + measured).array() + noise_floor_};
  }

  // An effect per group takes one outer product off each group's sum (Sherman-Morrison).
  Sums Sum(const Observations& observations, const Fold& fold) const {
    const double effect = observations.variances.group;
    Sums sums{EmptyTriangle(size() + 1)};
    auto products = sums.products.selfadjointView<Eigen::Lower>();
    Vector group_sum = Vector::Zero(size() + 1);
    double group_precision = 0;
    for (Index first = 0; first < std::ssize(fold.rows); first += kBlockRows) {
      if (!CheckCancelled(cancelled_).ok()) break;
      const Block block = Project(observations, fold, first);
      products.rankUpdate(
          Matrix(block.features * block.noise.cwiseSqrt().cwiseInverse().asDiagonal()));
      sums.noise_log_determinant += block.noise.array().log().sum();
      if (effect == 0) continue;

      Matrix shared(size() + 1, block.noise.size());
      Index ended = 0;
      for (Index j = 0; j < block.noise.size(); ++j) {
        group_sum += block.features.col(j) / block.noise[j];
        group_precision += 1 / block.noise[j];
        if (!fold.ends_group[first + j]) continue;
        shared.col(ended++) = std::sqrt(effect / (1 + effect * group_precision)) * group_sum;
        sums.noise_log_determinant += std::log1p(effect * group_precision);
        group_sum.setZero();
        group_precision = 0;
      }
      if (ended > 0) products.rankUpdate(shared.leftCols(ended), -1);
    }
    return sums;
  }

  // Fills in the fold's rows. If `weights` have `seen` them, each row's own pull is taken back.
  void HoldOut(const Observations& observations, const Fold& fold, const Weights& weights,
               bool seen, Marginals& held_out) const {
    for (Index first = 0; first < std::ssize(fold.rows); first += kBlockRows) {
      if (!CheckCancelled(cancelled_).ok()) break;
      const Block block = Project(observations, fold, first);
      const auto features = block.features.topRows(size());
      Eigen::ArrayXd residuals =
          block.features.row(size()).transpose() - features.transpose() * weights.mean;
      Eigen::ArrayXd variances = weights.precision.Whiten(features).colwise().squaredNorm();
      if (seen) {
        const Eigen::ArrayXd unexplained = (1 - variances / block.noise.array()).max(kNoiseFloor);
        residuals /= unexplained;
        variances /= unexplained;
      }
      held_out.mean(block.rows) = observations.targets(block.rows) - residuals.matrix();
      held_out.variance(block.rows) =
          variances + block.noise.array() + observations.variances.group;
    }
  }

  // The variance falls by z^T (I - Cov w) z. Factoring that matrix back to front gives R^T R with R
  // lower triangular, so R L^-1 is too.
  absl::StatusOr<Posterior> OnBasis(Weights weights) const {
    // Where the data say nothing, I - Cov w would be zero to rounding.
    constexpr double kNearlyAll = 1 - 1e-9;
    Matrix fall = std::move(weights.precision).Inverse();
    fall *= -kNearlyAll;
    fall.diagonal().array() += 1;
    fall.reverseInPlace();
    CURVEGP_ASSIGN_OR_RETURN(const Cholesky reversed, Cholesky::Factor(std::move(fall)));
    Matrix root = reversed.Lower();
    root.reverseInPlace();
    root.transposeInPlace();
    const PackedMatrix packed(root);
    const Matrix whitener = whitener_.Dense();
    packed.MultiplyInto(whitener, root);
    return Posterior(whitener.transpose() * weights.mean, root);
  }

  const std::vector<Kernel> kernels_;
  const FeatureSource source_;
  const std::vector<Points> basis_;
  // L^-1.
  const PackedMatrix whitener_;
  const double noise_floor_;
  const Cancelled cancelled_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Solver>> LowRankSolver(std::vector<Kernel> kernels,
                                                      FeatureSource source,
                                                      const std::vector<Index>& inducing,
                                                      Cancelled cancelled) {
  const std::vector<Features> features = source(inducing);
  Matrix covariance = PriorCovariance(kernels, features);
  const double variance = covariance.diagonal().mean();
  CURVEGP_ASSIGN_OR_RETURN(const Cholesky::Pivoted spanning,
                           Cholesky::FactorSpanning(std::move(covariance), kSpanned * variance));
  std::vector<Points> basis;
  for (const Features& term : features)
    basis.emplace_back(term.values(Eigen::indexing::all, spanning.rows));
  return std::make_unique<LowRank>(std::move(kernels), std::move(source), std::move(basis),
                                   spanning.cholesky, kNoiseFloor * variance, std::move(cancelled));
}

}  // namespace curvegp
