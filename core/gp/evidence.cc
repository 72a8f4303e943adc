#include "curvegp/core/gp/evidence.h"

#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/gram.h"
#include "curvegp/core/status.h"

namespace curvegp {

Evidence::Evidence(std::vector<Term> terms, Matrix targets, Noise noise)
    : terms_(std::move(terms)), targets_(std::move(targets)), noise_(std::move(noise)) {
  const auto append = [&](const std::vector<Parameter>& more) {
    parameters_.insert(parameters_.end(), more.begin(), more.end());
    return std::ssize(more);
  };
  for (const Term& term : terms_) {
    slots_.push_back({.first = std::ssize(parameters_),
                      .warp = term.warp ? append(term.warp->Parameters()) : 0,
                      .kernel = append(term.kernel.Parameters(term.priors))});
  }
  noise_slots_ = append(noise_.Parameters());
}

Evidence::Setting Evidence::At(const Vector& point) const {
  Setting setting{{}, noise_.At(point.tail(noise_slots_))};
  for (size_t t = 0; t < terms_.size(); ++t) {
    const auto [first, warp, kernel] = slots_[t];
    setting.terms.push_back(
        {point.segment(first, warp), terms_[t].kernel.At(point.segment(first + warp, kernel))});
  }
  return setting;
}

absl::StatusOr<double> Evidence::operator()(const Vector& point, Vector& gradient) const {
  const Setting setting = At(point);
  std::vector<Warp::Output> warped(terms_.size());
  std::vector<Gram> grams;
  for (size_t t = 0; t < terms_.size(); ++t) {
    const Term& term = terms_[t];
    if (term.warp) warped[t] = term.warp->Apply(setting.terms[t].warp, term.inputs);
    grams.emplace_back(setting.terms[t].kernel, term.warp ? warped[t].features : term.inputs);
  }
  Matrix covariance = PriorCovariance(grams);
  noise_.AddTo(setting.noise, covariance);

  CURVEGP_ASSIGN_OR_RETURN(Cholesky cholesky, Cholesky::Factor(std::move(covariance)));
  const Matrix alpha = cholesky.Solve(targets_);
  const auto draws = static_cast<double>(alpha.cols());
  const double value = NegativeLogDensity(alpha.size(), targets_.cwiseProduct(alpha).sum(),
                                          draws * cholesky.LogDeterminant());
  Matrix weights = std::move(cholesky).Inverse();
  // W but for a factor, which the gradient takes instead.
  weights.noalias() -= (1 / draws) * alpha * alpha.transpose();

  gradient.resize(point.size());
  gradient.tail(noise_slots_) = noise_.Pullback(setting.noise, weights);
  for (size_t t = 0; t < terms_.size(); ++t) {
    const auto [first, warp, kernel] = slots_[t];
    const Matrix by_features =
        grams[t].Pullback(weights, warp > 0, gradient.segment(first + warp, kernel));
    if (warp > 0) gradient.segment(first, warp) = warped[t].pullback(by_features);
  }
  gradient *= draws / 2;
  return value;
}

}  // namespace curvegp
