// A Gaussian process over time with one or more outputs, and what was observed of it, as plain
// data.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/gp/kernel_expression.h"
#include "curvegp/core/matrix.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {

inline constexpr Index kMaxOutputs = 16;
inline constexpr Index kMaxObservations = 4000;
// The limit on the number of observations times the number of outputs.
inline constexpr Index kMaxObservedValues = 12000;
inline constexpr int kMaxDriftDegree = 8;
// The highest derivative of an infinitely smooth kernel's paths that can be observed or asked for.
inline constexpr int kMaxDerivativeOrder = 10;

struct Observation {
  double time = 0;
  // 0 for the value, 1 for the slope, and so on.
  int order = 0;
  // There is one value for each output.
  Vector values = {};
  // If set, this overrides the model's noise variance for this observation.
  std::optional<double> noise_variance = {};
};

// Outputs i and j have the covariance coregion(i, j) kernel(t, t'). A hyperparameter without a
// value is called open, and can be fitted.
struct TimeModel {
  KernelExpression kernel = {};
  // The coregionalisation matrix. A model with one output needs none.
  std::optional<Matrix> coregion = {};
  // All outputs share this noise variance.
  std::optional<double> noise_variance = {};
  // Adds to each output a polynomial whose coefficients have a flat prior. Without it, the prior
  // mean is zero.
  std::optional<int> drift_degree = {};
  // By order, for observed derivatives, in place of `noise_variance`: each order has its own unit.
  std::map<int, double> derivative_noise_variances = {};
  // For the length of a path: the kernel runs on a clock that is found from the observations, and
  // that slows and stops as the track does.
  bool moving_time = false;

  // Of an observation of this order that has none of its own.
  std::optional<double> NoiseVariance(int order) const;
};

absl::Status CheckObservationCount(Index observations, Index outputs);

// Checks all that can be checked without computing.
absl::Status Validate(const TimeModel& model, std::span<const Observation> observations);

Index CountOutputs(const TimeModel& model, std::span<const Observation> observations);

// All the eigenpairs of the coregionalisation matrix: along these axes the outputs are independent.
// InvalidArgument if an eigenvalue is negative.
absl::StatusOr<Eigenpairs> Axes(const TimeModel& model);

// The variances in a product only act through their product, so at most one can be fitted. Sets the
// other open ones to 1.
KernelExpression WithoutSpareVariances(KernelExpression kernel);

// A hyperparameter without a value. It points into the kernel that it was found in.
struct OpenSetting {
  KernelFactor* factor;
  Hyperparameter hyperparameter;

  std::optional<double>& value() const { return factor->*hyperparameter.value; }
  bool Is(std::optional<double> KernelFactor::*member) const {
    return hyperparameter.value == member;
  }
};

std::vector<OpenSetting> OpenSettings(KernelExpression& kernel);

// The ascending orders of the observations that have no noise variance.
std::vector<int> OrdersWithOpenNoise(const TimeModel& model,
                                     std::span<const Observation> observations);
bool HasOpenCoregion(const TimeModel& model, std::span<const Observation> observations);
// Whether there is anything to fit.
bool IsOpen(const TimeModel& model, std::span<const Observation> observations);

}  // namespace curvegp
