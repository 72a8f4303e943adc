#include "curvegp/core/models/targets/latent_moments.h"

#include <vector>

namespace curvegp {

LatentMoments LatentMoments::Mixed(Index first, std::span<const double> weights) const {
  std::vector<Marginals> parts;
  for (Index j = first; j < first + std::ssize(weights); ++j) {
    parts.push_back({mean.col(j), variance.col(j)});
  }
  const Marginals mixed = Mix(parts, weights);
  return {mixed.mean, mixed.variance};
}

Marginals Mix(std::span<const Marginals> parts, std::span<const double> weights) {
  const Index count = parts.front().mean.size();
  Marginals mixed{Vector::Zero(count), Vector::Zero(count)};
  for (size_t m = 0; m < parts.size(); ++m) mixed.mean += weights[m] * parts[m].mean;
  for (size_t m = 0; m < parts.size(); ++m) {
    mixed.variance += weights[m] * (parts[m].variance + (parts[m].mean - mixed.mean).cwiseAbs2());
  }
  return mixed;
}

}  // namespace curvegp
