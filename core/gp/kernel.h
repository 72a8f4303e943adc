#pragma once

#include <optional>
#include <string>
#include <vector>

#include "curvegp/core/gp/kernel_expression.h"
#include "curvegp/core/gp/optimizer.h"
#include "curvegp/core/gp/pairs.h"

namespace curvegp {

// Where to look for hyperparameters, as logarithms. The defaults suit features and targets of
// unit size.
struct KernelPriors {
  Parameter variance = {.start = 0, .lower = -14, .upper = 18, .prior_stddev = 4};
  Parameter lengthscale = {.start = 1, .lower = -5, .upper = 8, .prior_stddev = 2};
  // Shared by alpha, period and offset.
  Parameter other = {.start = 0.5, .lower = -4, .upper = 6, .prior_stddev = 1.5};
};

// The derivatives of sum_ij weights_ij k(a_i, b_j), which Kernel::Pullback adds to.
struct KernelGradient {
  // In the order of Kernel::Parameters().
  Vector parameters;
  // Shaped like the points. Leave both empty if the points are fixed.
  Matrix a = {};
  Matrix b = {};
};

// A covariance function of feature vectors with D coordinates:
//
//   k(x, x') = joint(x, x') + e_1 + sum_{n >= 2} interactions[n - 2] e_n D / (D choose n),
//
// where e_n sums the products of n different additive(x_d, x'_d) (thesis 5.31-5.32). A length scale
// per feature (ARD) is a scaling of the features: see relevance.h.
struct Kernel {
  KernelExpression joint = {};
  KernelExpression additive = {};
  std::vector<std::optional<double>> interactions = {};

  // The search parameters, one per hyperparameter. A hyperparameter that already has a value is
  // pinned to it. In a product, every variance but the first is redundant, and is pinned too.
  std::vector<Parameter> Parameters(const KernelPriors& priors = {}) const;
  // This kernel with all its hyperparameters set, as the methods below need.
  Kernel At(const VectorView& parameters) const;
  bool Complete() const;

  // Entry (i, j) is k(a_i, b_j).
  Matrix Cross(const Points& a, const MatrixView& b) const;
  void AddCross(const Points& a, const MatrixView& b, Matrix& sum) const;
  Vector Diagonal(const MatrixView& points) const;
  void Pullback(const Points& a, const MatrixView& b, const Array& weights,
                KernelGradient& gradient) const;

  // A description for people to read, with the hyperparameters rounded.
  std::string Describe() const;
};

inline constexpr int kMaxInteractionOrder = 6;

}  // namespace curvegp
