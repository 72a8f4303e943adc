// What a model takes, what it is made of, and how well it did in training.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvegp/core/curves/sample.h"
#include "curvegp/core/dataset/dataset.h"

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
  // Minus the log marginal likelihood of a regression on the rows that it was screened on,
  // whose targets are standardised or, for classes, 1 and -1.
  double negative_log_likelihood = 0;
  // Only a finalist is cross-fitted, and so has these. The loss is in nats per row, and decides the
  // weight. The RMSE is in the units of the target or its score or, for classes, of a probability.
  std::optional<double> held_out_loss = {};
  std::optional<double> held_out_rmse = {};
  // An index into TargetInfo::latents, if there are any.
  size_t latent = 0;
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

// A training sample of a classifier, likewise. Classes are indices into TargetInfo::classes.
struct HeldOutLabel {
  std::string id = {};
  size_t reference = 0;
  size_t label = 0;
  // The probability that was stated for `label`.
  double probability = 0;
};

// A training sample's response curve, likewise, at each position of TargetInfo::grid.
struct HeldOutCurve {
  std::string id = {};
  // NaN where it is missing.
  std::vector<double> reference = {};
  std::vector<double> mean = {};
  // The 95% band.
  std::vector<double> lower = {};
  std::vector<double> upper = {};
};

// How well the held-out error is itself known.
struct ErrorRange {
  // The 95% interval of the RMSE or the error rate, from this many independent groups.
  double low = 0;
  double high = 0;
  size_t groups = 0;
  // Whether the error is clearly below that of always giving the mean, or the commonest class.
  bool beats_baseline = true;
};

struct TargetInfo {
  std::string name = {};
  TargetKind kind = TargetKind::kNumber;
  // "none", "log" or "logit".
  std::string transform = {};
  // One sentence on how the candidates were weighted and what was held out.
  std::string method = {};
  // The distinct samples that it was trained on.
  size_t samples = 0;
  // The error of the stated mean, for a number or over all of a curve's positions.
  double held_out_rmse = 0;
  // The share of those references that lie inside their 95% interval.
  double held_out_coverage = 0;
  // Absent in a model that release 0.1.0 trained.
  std::optional<ErrorRange> held_out_range = {};
  // What each average of members predicts, for people: a split between classes, or a curve's
  // score. Empty for a number, which has one.
  std::vector<std::string> latents = {};
  // Latent by latent: the finalists, heaviest first, and then the rest in their screening order.
  std::vector<CandidateInfo> candidates = {};

  // For classes: the labels, the share of samples that get a wrong one, and the mean probability
  // stated for the one they get.
  std::vector<std::string> classes = {};
  double held_out_error_rate = 0;
  double held_out_confidence = 0;

  // For a curve: its ascending positions, and the error at each.
  Grid grid = {};
  Units units = {};
  std::vector<double> held_out_rmse_along = {};
  // Each held-out curve's mean and standard deviation, averaged along it. Empty in a model that
  // release 0.1.0 trained.
  std::vector<double> held_out_average_means = {};
  std::vector<double> held_out_average_stddevs = {};

  // One of these is filled, by kind. Of many samples it has an even share, with the suspects; of
  // curves only a few, from the best predicted to the worst. They hold users' ids and reference
  // values: for the model's owner, not for its callers.
  std::vector<HeldOutSample> held_out = {};
  std::vector<HeldOutLabel> held_out_labels = {};
  std::vector<HeldOutCurve> held_out_curves = {};
};

// How tables name one position of a curve that is predicted: "rain@32".
std::string PointName(std::string_view curve, double position);

// The held-out error and its range, as a phrase: "RMSE 0.43 (95% interval 0.36 to 0.51, from 24
// groups)".
std::string DescribeError(const TargetInfo& target);

struct ModelInfo {
  std::string software_version = {};
  uint64_t seed = 0;
  std::vector<CurveInfo> curves = {};
  std::vector<std::string> covariates = {};
  std::vector<TargetInfo> targets = {};
  // Novelty::score of held-out training samples. Empty in a model that release 0.1.0 trained.
  std::vector<double> held_out_scores = {};
};

}  // namespace curvegp
