#include "curvegp/core/coupled/site_field.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/gram.h"
#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// Hyperparameters are searched on at most this many sites.
constexpr Index kMaxFittingSites = 200;
constexpr double kTolerance = 0.02;
constexpr double kRankCutoff = 1e-12;

// The fewest draws that have the same covariance between sites as the rows of `centred`, scaled to
// a mean square of 1.
Matrix EquivalentDraws(const Matrix& centred) {
  const Eigenpairs pairs =
      LeadingEigenpairs(centred.transpose() * centred, centred.cols(), kRankCutoff);
  const Matrix draws = pairs.vectors * pairs.values.cwiseSqrt().asDiagonal();
  return draws.normalized() * std::sqrt(draws.size());
}

struct Fitted {
  Evidence::Setting setting;
  Index hyperparameters;
};

absl::StatusOr<Fitted> Fit(std::vector<Term> terms, const Indices& known, const Matrix& centred,
                           const Cancelled& cancelled) {
  const Index count = std::min(kMaxFittingSites, std::ssize(known));
  Indices columns;
  Indices sites;
  for (Index i = 0; i < count; ++i) {
    columns.push_back(i * std::ssize(known) / count);
    sites.push_back(known[columns.back()]);
  }
  for (Term& term : terms) term.inputs = Matrix(term.inputs(Eigen::indexing::all, sites));
  const Evidence evidence(std::move(terms), EquivalentDraws(centred(Eigen::indexing::all, columns)),
                          Noise{Vector::Ones(count)});
  const auto objective = [&](const Vector& point, Vector& gradient) -> absl::StatusOr<double> {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    return evidence(point, gradient);
  };
  CURVEGP_ASSIGN_OR_RETURN(const Minimum minimum,
                           Minimize(objective, evidence.parameters(), {.tolerance = kTolerance}));
  return Fitted{evidence.At(minimum.point), minimum.point.size()};
}

struct Covariances {
  // The covariance between the known sites, with noise. Only the lower triangle is complete.
  Matrix known;
  Matrix cross;
  // The prior variance at each wanted site, with noise.
  Vector wanted;
};

Covariances Evaluate(const std::vector<Term>& prior, const Evidence::Setting& setting,
                     const SiteSplit& sites) {
  const Index known = std::ssize(sites.known);
  const Index wanted = std::ssize(sites.wanted);
  Covariances sum{Matrix(), Matrix::Constant(known, wanted, kMeanVariance),
                  Vector::Constant(wanted, kMeanVariance + setting.noise.total())};
  std::vector<Gram> grams;
  for (size_t t = 0; t < prior.size(); ++t) {
    const auto& [warp, kernel] = setting.terms[t];
    const Matrix features =
        prior[t].warp ? prior[t].warp->Apply(warp, prior[t].inputs).features : prior[t].inputs;
    const Matrix from = features(Eigen::indexing::all, sites.known);
    const Matrix to = features(Eigen::indexing::all, sites.wanted);
    grams.emplace_back(kernel, from);
    sum.cross += kernel.Cross(Points(from), to);
    sum.wanted += kernel.Diagonal(to);
  }
  sum.known = PriorCovariance(grams);
  Noise{Vector::Ones(known)}.AddTo(setting.noise, sum.known);
  return sum;
}

}  // namespace

absl::StatusOr<KrigedField> KrigeField(const std::vector<Term>& prior, const SiteSplit& sites,
                                       const Matrix& centred, const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const Fitted fitted, Fit(prior, sites.known, centred, cancelled));
  Covariances covariances = Evaluate(prior, fitted.setting, sites);
  CURVEGP_ASSIGN_OR_RETURN(Cholesky cholesky, Cholesky::Factor(std::move(covariances.known)));
  const Vector explained = cholesky.Whiten(covariances.cross).colwise().squaredNorm();
  const Matrix precision = std::move(cholesky).Inverse();
  const Matrix weights = centred * precision;
  const Vector held_out = precision.diagonal().cwiseInverse();
  // Each time scales the shared covariance by its own maximum-likelihood factor.
  const Vector scales = weights.cwiseProduct(centred).rowwise().mean().cwiseMax(0);
  return KrigedField{
      .wanted = {weights * covariances.cross,
                 scales * (covariances.wanted - explained).cwiseMax(0).transpose()},
      .held_out = {centred - weights * held_out.asDiagonal(), scales * held_out.transpose()},
      .hyperparameters = fitted.hyperparameters};
}

}  // namespace curvegp
