// A kernel on all pairs of training points. Works in tiles, which stay in cache and skip the upper
// triangle, so no second n x n matrix is ever formed.
#pragma once

#include <vector>

#include "curvegp/core/gp/features.h"
#include "curvegp/core/gp/kernel.h"

namespace curvegp {

// The prior variance of the constant mean, which every model has and integrates out. Targets are
// standardised.
inline constexpr double kMeanVariance = 1;

class Gram {
 public:
  // `kernel` has all its hyperparameters set.
  Gram(Kernel kernel, const MatrixView& features);

  Index size() const { return size_; }

  // Adds the kernel matrix to the lower triangle of `covariance`. Some entries above it change too.
  void AddTo(Matrix& covariance) const;

  // Differentiates sum_ij weights_ij K_ij for symmetric `weights`. Writes the derivatives with
  // respect to the kernel's parameters, and returns those with respect to the features if `moving`.
  Matrix Pullback(const Matrix& weights, bool moving, Eigen::Ref<Vector> by_parameters) const;

 private:
  Kernel kernel_;
  Index size_;
  std::vector<Points> tiles_;
};

// The variance of the constant mean plus each term's kernel matrix. Only the lower triangle is
// valid.
Matrix PriorCovariance(const std::vector<Gram>& terms);
// The same, from each kernel and its features. Only Features::values is read.
Matrix PriorCovariance(const std::vector<Kernel>& kernels, const std::vector<Features>& features);

}  // namespace curvegp
