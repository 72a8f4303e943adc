#include "curvegp/core/models/targets/class_model.h"

#include <algorithm>
#include <cmath>

namespace curvegp {

double Odds::Probability(double margin, double side) const {
  // No data set can vouch for longer odds, and they would round to certainty.
  constexpr double kLongest = 20;
  return 1 / (1 + std::exp(-side * std::clamp(slope * margin + offset, -kLongest, kLongest)));
}

Vector Margins(const Marginals& latent, double noise_variance) {
  return latent.mean.binaryExpr(latent.variance, [&](double mean, double variance) {
    return mean / std::sqrt(variance + noise_variance);
  });
}

Vector Choice::Predict(const Layout& layout, const Matrix& inputs) const {
  Vector margins = Vector::Zero(inputs.cols());
  const std::vector<Marginals> latents = PredictEach(members, layout, inputs);
  for (size_t m = 0; m < members.size(); ++m) {
    margins += members[m].weight * Margins(latents[m], members[m].noise_variance);
  }
  return margins;
}

Beliefs ClassModel::Predict(const Layout& layout, const Matrix& inputs) const {
  std::vector<Vector> margins;
  margins.reserve(choices.size());
  for (const Choice& choice : choices) margins.push_back(choice.Predict(layout, inputs));
  return {Probabilities(margins), Matrix::Zero(std::ssize(choices) + 1, inputs.cols())};
}

Matrix ClassModel::Probabilities(std::span<const Vector> margins) const {
  Matrix probabilities = Matrix::Ones(std::ssize(choices) + 1, margins.front().size());
  for (size_t k = 0; k < choices.size(); ++k) {
    const Choice& choice = choices[k];
    for (Index j = 0; j < probabilities.cols(); ++j) {
      const double first = choice.odds.Probability(margins[k][j], 1);
      const double second = choice.odds.Probability(margins[k][j], -1);
      for (Index c = 0; c < probabilities.rows(); ++c) {
        if (choice.sides[c] != 0) probabilities(c, j) *= choice.sides[c] > 0 ? first : second;
      }
    }
  }
  return probabilities;
}

}  // namespace curvegp
