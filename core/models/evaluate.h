// How well training does on samples that it has not seen.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/train.h"

namespace curvegp {

struct Metrics {
  double rmse = 0;
  // The mean of prediction minus reference.
  double bias = 0;
  double r2 = 0;
  // The references' standard deviation over the RMSE.
  double rpd = 0;
  // The share of references inside their 95% interval.
  double coverage = 0;
  // The mean log density of the references, in the target's units.
  double log_predictive_probability = 0;
};

struct Outcome {
  // Its place among the samples that were tested.
  size_t sample = 0;
  // From 1.
  int fold = 1;
  double reference = 0;
  Estimate estimate = {};
  double log_density = 0;
  bool outlier = false;
};

struct TargetEvaluation {
  std::string name;
  Metrics model;
  // Of a Gaussian with the training targets' mean and variance.
  Metrics baseline;
  // In the order of the samples.
  std::vector<Outcome> outcomes;
};

struct Evaluation {
  int folds = 1;
  std::vector<TargetEvaluation> targets = {};
  std::vector<std::string> notes = {};
};

// Trains afresh on each fold, preprocessing, selection and calibration included, and keeps whole
// groups in one fold. With fewer groups than `folds`, or `folds` 0, each group is a fold.
absl::StatusOr<Evaluation> CrossValidate(const Dataset& data, const TrainOptions& options,
                                         int folds);

// `test` has the same targets as `training`, in the same order.
absl::StatusOr<Evaluation> TrainAndTest(const Dataset& training, const Dataset& test,
                                        const TrainOptions& options);

}  // namespace curvegp
