// What a model answers for one sample.
#pragma once

#include <string>
#include <vector>

namespace curvegp {

// The probability that an interval holds, unless the caller asks for another.
inline constexpr double kDefaultLevel = 0.95;

// A new measurement of one target, noise included, in the target's own units.
struct Estimate {
  double mean = 0;
  double stddev = 0;
  // The central interval at the level asked for.
  double lower = 0;
  double upper = 0;
  // The spread of the true value alone, without measurement noise.
  double latent_stddev = 0;
};

// A new measurement of a curve, at each position of TargetInfo::grid.
using CurveEstimate = std::vector<Estimate>;

struct Classification {
  // The most probable class, as an index into TargetInfo::classes.
  size_t label = 0;
  // The probability of each class. They sum to 1.
  std::vector<double> probabilities = {};
};

// How unlike the training samples a sample is.
struct Novelty {
  // Whether the answer should not be trusted. T^2 and Q are two of several grounds for that.
  bool outlier = false;
  // Hotelling's T^2: the squared distance from the mean within the training curves' main
  // components.
  double t2 = 0;
  // The squared residual outside those components.
  double q = 0;
  // Why it is an outlier, and how much was measured if it is partial. Otherwise empty.
  std::string reason = {};
  // The largest ratio of T^2 or Q to its limit, in all the ways that the model looks at a curve.
  double score = 0;
};

// Each list has an entry for each target of its kind, in the order of ModelInfo::targets.
struct Prediction {
  std::vector<Estimate> estimates = {};
  std::vector<Classification> classifications = {};
  std::vector<CurveEstimate> curves = {};
  Novelty novelty = {};
};

}  // namespace curvegp
