// Classes, from choices between two sets of them. Each choice is the sign of a Gaussian process
// plus noise, and
//
//   log P(class) = constant + sum over choices of weight * log P(the side that the class is on).
//
// For a tree of choices with weights of 1, that is the product along the way to the class.
#pragma once

#include <vector>

#include "curvegp/core/models/member.h"
#include "curvegp/core/models/targets/latent_moments.h"

namespace curvegp {

// The calibration of a choice: the log odds of its first side are slope * margin + offset.
struct PlattScaling {
  double slope = 0;
  double offset = 0;

  // Of the first side for `side` 1, and of the second for -1.
  double Probability(double margin, double side) const;
};

struct BinaryClassifier {
  // For each class: 1 on the first side, -1 on the second, and 0 if it is on neither.
  std::vector<int> sides;
  // Heaviest first. The weights sum to 1. Empty if there were too few samples to learn from.
  std::vector<Member> members = {};
  PlattScaling platt = {};
  double weight = 1;

  // The weighted mean of its members' margins.
  Vector Predict(const Layout& layout, const Matrix& inputs) const;

  // Its term of the sum, with a row per class and a column for each of `margins`.
  Matrix LogScores(const Vector& margins) const;
};

struct ClassModel {
  // At least one.
  std::vector<BinaryClassifier> classifiers;

  Index classes() const { return std::ssize(classifiers.front().sides); }
  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
};

// From each column of summed log_scores to probabilities.
Matrix Softmax(Matrix log_scores);

}  // namespace curvegp
