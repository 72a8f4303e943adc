// Classes, as a tree of choices between two sets of them. A class's probability is the product of
// the choices that lead to it. Each choice is the sign of a Gaussian process plus noise, so classes
// that are hard to tell apart get hyperparameters of their own, and only their own rows.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/models/member.h"
#include "curvegp/core/models/targets/beliefs.h"

namespace curvegp {

// The calibration of a choice: the log odds of its first side are slope * margin + offset.
struct Odds {
  double slope = 0;
  double offset = 0;

  // Of the first side for `side` 1, and of the second for -1.
  double Probability(double margin, double side) const;
};

// How many standard deviations above zero each latent value lies, once noise is added.
Vector Margins(const Marginals& latent, double noise_variance);

struct Choice {
  // For each class: 1 on the first side, -1 on the second, and 0 if it is on neither.
  std::vector<int> sides;
  // Heaviest first. The weights sum to 1. Empty if there were too few samples to learn from.
  std::vector<Member> members = {};
  Odds odds = {};

  // The weighted mean of its members' margins.
  Vector Predict(const Layout& layout, const Matrix& inputs) const;
};

struct ClassModel {
  // One fewer than there are classes, each before those below it.
  std::vector<Choice> choices;

  Beliefs Predict(const Layout& layout, const Matrix& inputs) const;

  // A row per class and a column per sample, given the samples' margins at each choice.
  Matrix Probabilities(std::span<const Vector> margins) const;
};

}  // namespace curvegp
