// Classification by combining binary classifiers, each of which separates two sets of classes,
// called its sides. A classifier's label is the sign of a Gaussian process plus noise, and
//
//   log P(class) = constant + sum over classifiers of weight * log P(the class's side).
//
// For a tree of classifiers with weights of 1, P(class) is the product of the probabilities on the
// path to the class.
#pragma once

#include <vector>

#include "curvegp/core/models/member.h"
#include "curvegp/core/models/targets/latent_moments.h"

namespace curvegp {

// Calibrates a binary classifier: the log odds of its first side are slope * margin + offset.
struct PlattScaling {
  double slope = 0;
  double offset = 0;

  // The probability of the first side if `side` is 1, and of the second if it is -1.
  double Probability(double margin, double side) const;
};

struct BinaryClassifier {
  // For each class: 1 on the first side, -1 on the second, and 0 if it is on neither.
  std::vector<int> sides;
  // Sorted by descending weight. The weights sum to 1. Empty if there were too few samples to learn
  // from.
  std::vector<Member> members = {};
  PlattScaling platt = {};
  double weight = 1;

  // The weighted mean of the members' margins. A margin is the latent mean divided by the
  // predictive standard deviation, noise included.
  Vector Predict(const Layout& layout, const Matrix& inputs) const;

  // This classifier's term of log P(class), with a row per class and a column for each of
  // `margins`.
  Matrix LogScores(const Vector& margins) const;
};

struct ClassModel {
  // Never empty.
  std::vector<BinaryClassifier> classifiers;

  Index classes() const { return std::ssize(classifiers.front().sides); }
  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
};

// Turns each column of unnormalised log probabilities into probabilities that sum to 1.
Matrix Softmax(Matrix log_scores);

}  // namespace curvegp
