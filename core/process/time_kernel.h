// Covariances between the derivatives of a Gaussian process over one variable, called time.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

using ArrayX = Eigen::ArrayXd;

// The highest total degree of the linear and polynomial factors in one product.
inline constexpr int kMaxProductDegree = 16;

// The times at which the derivative of one order is observed or predicted. Order 0 is the value.
struct EvaluationPoints {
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
  // is the earlier. kBySignOfLag picks the right one for each pair of times. kLeftIsLater uses the
  // first throughout, so that it can be interpolated.
  enum class Branch { kBySignOfLag, kLeftIsLater };

  // Every hyperparameter needs a value. All times given to the result are measured from `origin`.
  static absl::StatusOr<TimeKernel> Create(const KernelExpression& expression, double origin = 0);

  TimeKernel Scaled(double factor) const;

  bool stationary() const { return stationary_; }
  // False if a posterior has a kink in some derivative at each observation.
  bool analytic() const { return analytic_; }
  // The shortest distance over which the kernel changes much. Infinite for a polynomial.
  double shortest_lengthscale() const { return shortest_lengthscale_; }

  // Entry i is the covariance between left point i and right point i.
  ArrayX Elementwise(const EvaluationPoints& left, const EvaluationPoints& right,
                     Branch branch = Branch::kBySignOfLag) const;
  // A row for each left time and a column for each right time.
  Matrix Cross(const EvaluationPoints& left, const EvaluationPoints& right,
               Branch branch = Branch::kBySignOfLag) const;
  Matrix Cross(std::span<const EvaluationPoints> left, const EvaluationPoints& right) const;
  // The covariance of all the points with each other. Only the lower triangle is complete.
  Matrix Gram(std::span<const EvaluationPoints> points) const;

 private:
  // A function of the lag t - t', times a polynomial in the product t t'.
  struct Term {
    std::vector<KernelFactor> stationary = {};
    std::vector<double> polynomial = {1};
  };

  void Fill(const EvaluationPoints& left, const EvaluationPoints& right, Branch branch,
            Eigen::Ref<Matrix> block) const;

  std::vector<Term> terms_;
  double origin_ = 0;
  bool stationary_ = true;
  bool analytic_ = true;
  double shortest_lengthscale_ = 0;
};

Index CountPoints(std::span<const EvaluationPoints> points);

}  // namespace curvegp
