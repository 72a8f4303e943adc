#include "curvegp/core/models/targets/class_model.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/gp/probit.h"

namespace curvegp {

double PlattScaling::Probability(double margin, double side) const {
  // No data set can support more extreme log odds, and the probability would round to certainty.
  constexpr double kMaxLogOdds = 20;
  return 1 / (1 + std::exp(-side * std::clamp(slope * margin + offset, -kMaxLogOdds, kMaxLogOdds)));
}

Vector BinaryClassifier::Predict(const Layout& layout, const Matrix& inputs) const {
  Vector margins = Vector::Zero(inputs.cols());
  const std::vector<Marginals> latents = PredictEach(members, layout, inputs);
  for (size_t m = 0; m < members.size(); ++m) {
    margins += members[m].weight * Margins(latents[m], members[m].noise_variance);
  }
  return margins;
}

Matrix BinaryClassifier::LogScores(const Vector& margins) const {
  Matrix log_scores(sides.size(), margins.size());
  for (Index j = 0; j < log_scores.cols(); ++j) {
    const double first = weight * std::log(platt.Probability(margins[j], 1));
    const double second = weight * std::log(platt.Probability(margins[j], -1));
    for (Index c = 0; c < log_scores.rows(); ++c) {
      log_scores(c, j) = sides[c] == 0 ? 0 : sides[c] > 0 ? first : second;
    }
  }
  return log_scores;
}

LatentMoments ClassModel::Predict(const Layout& layout, const Matrix& inputs) const {
  const Matrix none = Matrix::Zero(classes(), inputs.cols());
  Matrix log_scores = none;
  for (const BinaryClassifier& classifier : classifiers)
    log_scores += classifier.LogScores(classifier.Predict(layout, inputs));
  return {Softmax(std::move(log_scores)), none};
}

Matrix Softmax(Matrix log_scores) {
  // Scalar loops, not SIMD, so that a result does not depend on its column's alignment in memory.
  for (auto column : log_scores.colwise()) {
    const double most = column.maxCoeff();
    double total = 0;
    for (double& score : column) total += score = std::exp(score - most);
    for (double& score : column) score /= total;
  }
  return log_scores;
}

}  // namespace curvegp
