#include "curvegp/core/coupled/site_prior.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/gp/relevance.h"

namespace curvegp {
namespace {

// Networks have few sites, so these priors are narrower than those of a trained model.
constexpr KernelPriors kPriors = {
    .variance = {.start = -1.5, .lower = -14, .upper = 6, .prior_stddev = 2.5},
    .lengthscale = {.start = 0, .lower = -5, .upper = 5, .prior_stddev = 1},
};
constexpr Parameter kAnisotropy = {.lower = -4, .upper = 4, .prior_stddev = 0.5};
constexpr Parameter kCovariateRelevance = {.start = -1, .lower = -8, .upper = 4, .prior_stddev = 1};
// Each principal component is weighted by its standard deviation to the power 1 + this parameter.
constexpr Parameter kComponentDecay = {.start = -0.5, .lower = -1, .upper = 1, .prior_stddev = 0.5};
constexpr Index kMostComponents = 12;

struct Standardized {
  // Each row has unit variance over the known sites, or is zero if it does not vary there.
  Matrix rows;
  Vector stddevs;
};

Standardized Standardize(const Matrix& rows, const Indices& known) {
  const Vector means = rows(Eigen::indexing::all, known).rowwise().mean();
  const Matrix centred = rows.colwise() - means;
  const Eigen::ArrayXd stddevs =
      centred(Eigen::indexing::all, known).array().square().rowwise().mean().sqrt();
  const Vector factors = (stddevs > 1e-13 * means.array().abs()).select(stddevs.inverse(), 0);
  return {factors.asDiagonal() * centred, stddevs};
}

Term MakeTerm(Matrix inputs, std::shared_ptr<const Warp> warp,
              std::initializer_list<KernelKind> summands) {
  Term term{std::move(inputs), std::move(warp), {}, kPriors};
  for (const KernelKind kind : summands) term.kernel.joint.push_back({{.kind = kind}});
  return term;
}

Term SpatialMaternTerm(const Standardized& locations, const Standardized& covariates) {
  const Index axes = locations.rows.rows();
  Matrix inputs(axes + covariates.rows.rows(), locations.rows.cols());
  inputs << locations.rows, covariates.rows;
  Vector base = Vector::Ones(inputs.rows());
  base.head(axes) = locations.stddevs.normalized();
  std::vector<Relevance::Control> controls;
  for (Index i = 0; i < inputs.rows(); ++i) {
    controls.push_back({i < axes ? kAnisotropy : kCovariateRelevance, i, Vector::Ones(1)});
  }
  return MakeTerm(std::move(inputs), std::make_shared<Relevance>(base, std::move(controls)),
                  {KernelKind::kMatern32});
}

void AddSecondaryTerm(const Matrix& curves, const Indices& known, std::vector<Term>& terms) {
  Matrix centred = curves(Eigen::indexing::all, known);
  centred.colwise() -= Vector(centred.rowwise().mean());
  const Matrix basis = PrincipalComponents(centred, Vector::Ones(centred.rows()),
                                           std::min(kMostComponents, std::ssize(known) / 3));
  if (basis.cols() == 0) return;
  Standardized scores = Standardize(basis.transpose() * curves, known);
  const Vector base = scores.stddevs.normalized();
  std::vector<Relevance::Control> decay = {{kComponentDecay, 0, base.array().log()}};
  terms.push_back(MakeTerm(std::move(scores.rows),
                           std::make_shared<Relevance>(base, std::move(decay)),
                           {KernelKind::kLinear, KernelKind::kMatern32}));
}

}  // namespace

std::vector<Term> SitePrior(const SiteInputs& inputs, const Indices& known) {
  const Standardized locations = Standardize(inputs.locations, known);
  const Standardized covariates = Standardize(inputs.covariates, known);
  std::vector<Term> terms = {SpatialMaternTerm(locations, covariates),
                             MakeTerm(locations.stddevs.normalized().asDiagonal() * locations.rows,
                                      nullptr, {KernelKind::kLinear})};
  if (const Index count = covariates.rows.rows(); count > 0) {
    terms.push_back(MakeTerm(covariates.rows / std::sqrt(count), nullptr, {KernelKind::kLinear}));
  }
  if (inputs.secondary.size() > 0) AddSecondaryTerm(inputs.secondary, known, terms);
  return terms;
}

}  // namespace curvegp
