// How well training does on samples that it has not seen.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/train.h"

namespace curvegp {

// For a curve, these are taken over all its measured points, and R2 and RPD compare with the mean
// curve.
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
  // The mean width of the 95% interval.
  double width = 0;
  // The share that is flagged as outliers. Flagged answers count in the other metrics too.
  double flagged = 0;
};

struct ClassMetrics {
  double error_rate = 0;
  // The mean probability stated for the predicted label: 1 - error_rate when calibrated.
  double confidence = 0;
  // The mean log probability of the references, without those of a class that training never saw.
  double log_predictive_probability = 0;
  double flagged = 0;
};

// Identifies one test of one held-out sample.
struct Trial {
  // The sample's index among those that were tested.
  size_t sample = 0;
  // The fold that tested it, counted from 1.
  int fold = 1;
  bool outlier = false;
};

struct Outcome : Trial {
  double reference = 0;
  Estimate estimate = {};
  double log_density = 0;
  // The position of this point, if the target is a curve.
  std::optional<double> position = {};
};

struct LabelOutcome : Trial {
  // Indices into ClassEvaluation::classes.
  size_t reference = 0;
  size_t label = 0;
  double probability = 0;
  double reference_probability = 0;
};

// The results for a target that is a number or a curve.
struct TargetEvaluation {
  std::string name;
  size_t samples = 0;
  Metrics model;
  // The metrics of always predicting a Gaussian with the training targets' mean and variance.
  Metrics baseline;
  // In the order of the samples.
  std::vector<Outcome> outcomes;
};

struct ClassEvaluation {
  std::string name;
  size_t samples = 0;
  std::vector<std::string> classes;
  ClassMetrics model;
  // The metrics of always predicting the class frequencies of the training samples.
  ClassMetrics baseline;
  // confusion[reference][label] counts the samples of class `reference` that were given `label`.
  std::vector<std::vector<size_t>> confusion;
  // In the order of the samples.
  std::vector<LabelOutcome> outcomes;
};

struct Evaluation {
  int folds = 1;
  // A model predicts either classes or numbers and curves, so one of these two lists is empty.
  std::vector<TargetEvaluation> targets = {};
  std::vector<ClassEvaluation> classifiers = {};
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
