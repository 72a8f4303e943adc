// Covariances between the derivatives of a Gaussian process over one variable, called time.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

using ArrayX = Eigen::ArrayXd;

// Of all the linear and polynomial factors of one product together.
inline constexpr int kMaxProductDegree = 16;

// The derivative of one order at several times.
struct Sites {
  int order = 0;
  ArrayX times = {};
};

// How many times the paths can be differentiated, up to kMaxDerivativeOrder.
int Smoothness(const KernelExpression& expression);

// InvalidArgument, with the reason, unless the paths have a derivative of this order.
absl::Status CheckOrder(const KernelExpression& expression, int order);

class TimeKernel {
 public:
  // A Matern kernel is one analytic formula where the left time is the later, and another where it
  // is the earlier. kLeftIsLater uses the first throughout, so that it can be interpolated.
  enum class Branch { kTrue, kLeftIsLater };

  // Every hyperparameter needs a value. All times given to the result count from `origin`.
  static absl::StatusOr<TimeKernel> Create(const KernelExpression& expression, double origin = 0);

  TimeKernel Scaled(double factor) const;

  bool stationary() const { return stationary_; }
  // False if a posterior has a kink in some derivative at each observation.
  bool analytic() const { return analytic_; }
  // The shortest distance over which the kernel changes much. Infinite for a polynomial.
  double scale() const { return scale_; }

  // Between the first times of both sides, then the second, and so on.
  ArrayX Paired(const Sites& left, const Sites& right, Branch branch = Branch::kTrue) const;
  // A row for each left time and a column for each right time.
  Matrix Cross(const Sites& left, const Sites& right, Branch branch = Branch::kTrue) const;
  Matrix Cross(std::span<const Sites> left, const Sites& right) const;
  // Of all the sites with each other. Only the lower triangle is complete.
  Matrix Gram(std::span<const Sites> sites) const;

 private:
  // A function of the lag t - t', times a polynomial in the product t t'.
  struct Term {
    std::vector<KernelFactor> stationary = {};
    std::vector<double> polynomial = {1};
  };

  void Fill(const Sites& left, const Sites& right, Branch branch, Eigen::Ref<Matrix> block) const;

  std::vector<Term> terms_;
  double origin_ = 0;
  bool stationary_ = true;
  bool analytic_ = true;
  double scale_ = 0;
};

Index Count(std::span<const Sites> sites);

}  // namespace curvegp
