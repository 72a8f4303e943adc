// What a model takes, what it is made of, and how well it did in training.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "curvegp/core/curves/sample.h"

namespace curvegp {

struct CurveInfo {
  std::string name = {};
  // The training data's grid in their own order: what a curve sent without a grid must follow.
  Grid grid = {};
  bool logarithmic = false;
  Units units = {};
  // The ascending positions that the model reads, after ranges were kept or excluded.
  Grid used = {};
  // A few training curves on `used`, spread over the first target's range, for plots.
  std::vector<std::vector<double>> examples = {};
};

// A combination of family and preprocessing that training tried.
struct CandidateInfo {
  std::string family = {};
  std::string preprocessing = {};
  // With its fitted hyperparameters, on standardised features and target.
  std::string kernel = {};
  // Its share of the average; 0 if it was dropped.
  double weight = 0;
  double negative_log_likelihood = 0;
  double held_out_rmse = 0;
};

// A training sample, as predicted without itself or its group.
struct HeldOutSample {
  std::string id = {};
  double reference = 0;
  double mean = 0;
  double stddev = 0;
  // The 95% interval.
  double lower = 0;
  double upper = 0;
  // The predicted probability of a value below the reference: uniform when calibrated.
  double quantile = 0;
  // The reference value is too far from the prediction to be believed, and was given little weight.
  bool suspect = false;
};

struct TargetInfo {
  std::string name = {};
  // "none", "log" or "logit".
  std::string transform = {};
  // One sentence on how the candidates were weighted and what was held out.
  std::string method = {};
  double held_out_rmse = 0;
  // Heaviest first.
  std::vector<CandidateInfo> candidates = {};
  // Holds users' ids and reference values: for the model's owner, not for its callers.
  std::vector<HeldOutSample> held_out = {};
};

struct ModelInfo {
  std::string software_version = {};
  uint64_t seed = 0;
  std::vector<CurveInfo> curves = {};
  std::vector<std::string> covariates = {};
  std::vector<TargetInfo> targets = {};
};

}  // namespace curvegp
