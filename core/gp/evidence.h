// The marginal likelihood of a Gaussian process (thesis 3.27) and its gradient,
//
//   d(-log p) = tr(W dK),   W = (K^-1 - alpha alpha^T) / 2,   alpha = K^-1 y.
//
// W is pulled back through each kernel and warp in turn, so a gradient costs the same for any
// number of hyperparameters.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/kernel.h"
#include "curvegp/core/gp/noise.h"
#include "curvegp/core/gp/warp.h"

namespace curvegp {

// One additive part of the prior covariance: kernel(warp(inputs), warp(inputs)).
struct Term {
  Matrix inputs;
  // Null if the inputs are the features.
  std::shared_ptr<const Warp> warp;
  Kernel kernel;
  KernelPriors priors = {};
};

class Evidence {
 public:
  struct TermSetting {
    Vector warp;
    Kernel kernel;
  };
  // The hyperparameters that a point of the search stands for.
  struct Setting {
    std::vector<TermSetting> terms;
    NoiseVariances noise;
  };

  // Several columns of `targets` are independent draws of the one process.
  Evidence(std::vector<Term> terms, Matrix targets, Noise noise);

  // The parameters of each term's warp and kernel in turn, followed by those of the noise.
  const std::vector<Parameter>& parameters() const { return parameters_; }
  Setting At(const Vector& point) const;

  // The negative log marginal likelihood: an Objective. Thread-safe.
  absl::StatusOr<double> operator()(const Vector& point, Vector& gradient) const;

 private:
  // Where a term's parameters stand in a point.
  struct Slots {
    Index first;
    Index warp;
    Index kernel;
  };

  std::vector<Term> terms_;
  Matrix targets_;
  Noise noise_;
  std::vector<Parameter> parameters_;
  std::vector<Slots> slots_;
  Index noise_slots_;
};

}  // namespace curvegp
