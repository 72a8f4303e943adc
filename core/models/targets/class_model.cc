#include "curvegp/core/models/targets/class_model.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/gp/probit.h"

namespace curvegp {

double Odds::Probability(double margin, double side) const {
  // No data set can vouch for longer odds, and they would round to certainty.
  constexpr double kLongest = 20;
  return 1 / (1 + std::exp(-side * std::clamp(slope * margin + offset, -kLongest, kLongest)));
}

Vector Choice::Predict(const Layout& layout, const Matrix& inputs) const {
  Vector margins = Vector::Zero(inputs.cols());
  const std::vector<Marginals> latents = PredictEach(members, layout, inputs);
  for (size_t m = 0; m < members.size(); ++m) {
    margins += members[m].weight * Margins(latents[m], members[m].noise_variance);
  }
  return margins;
}

Matrix Choice::Votes(const Vector& margins) const {
  Matrix votes(sides.size(), margins.size());
  for (Index j = 0; j < votes.cols(); ++j) {
    const double first = weight * std::log(odds.Probability(margins[j], 1));
    const double second = weight * std::log(odds.Probability(margins[j], -1));
    for (Index c = 0; c < votes.rows(); ++c) {
      votes(c, j) = sides[c] == 0 ? 0 : sides[c] > 0 ? first : second;
    }
  }
  return votes;
}

Beliefs ClassModel::Predict(const Layout& layout, const Matrix& inputs) const {
  const Matrix none = Matrix::Zero(classes(), inputs.cols());
  Matrix votes = none;
  for (const Choice& choice : choices) votes += choice.Votes(choice.Predict(layout, inputs));
  return {Softmax(std::move(votes)), none};
}

Matrix Softmax(Matrix votes) {
  // One by one, so that an answer does not depend on its place in memory.
  for (auto column : votes.colwise()) {
    const double most = column.maxCoeff();
    double total = 0;
    for (double& vote : column) total += vote = std::exp(vote - most);
    for (double& vote : column) vote /= total;
  }
  return votes;
}

}  // namespace curvegp
