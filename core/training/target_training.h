// Training one target. Each kind turns its column into tasks for the pipeline, and the calibrated
// results into a TargetModel.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/models/model_info.h"
#include "curvegp/core/models/targets/target_model.h"
#include "curvegp/core/models/verdict/view_fit.h"
#include "curvegp/core/training/search_space.h"

namespace curvegp {

struct TrainedTarget {
  TargetModel model;
  TargetInfo info;
  // Under the views of its classes, if it has any.
  RowScores scores = {};
};

// A model keeps at most this many held-out samples, so that it stops growing with the data.
inline constexpr Index kMostHeldOut = 3000;

absl::StatusOr<TrainedTarget> TrainNumber(const TrainingSet& set, const TrainingSet::Column& column,
                                          const SearchSpace& space, const TrainContext& context);

// Trains a tree of binary classifiers, in which classes that are hard to tell apart get
// hyperparameters of their own. Where all classes overlap, a tree's first splits are between
// mixtures and its last see few rows. So each class is also set against the rest, and those
// classifiers are kept if held-out rows gain by them.
absl::StatusOr<TrainedTarget> TrainClasses(const TrainingSet& set,
                                           const TrainingSet::Column& column,
                                           const SearchSpace& space, const TrainContext& context);

// Predicts the principal component scores of the column's responses one by one, for as long as
// that lowers the held-out error, and fits a band to what is left.
absl::StatusOr<TrainedTarget> TrainCurve(const TrainingSet& set, const TrainingSet::Column& column,
                                         const SearchSpace& space, const TrainContext& context);

// Adds a binary classifier's or a score's name and candidates to `info`.
inline void AddLatent(std::string name, std::vector<CandidateInfo> candidates, TargetInfo& info) {
  for (CandidateInfo& candidate : candidates) {
    info.candidates.emplace_back(std::move(candidate)).latent = info.latents.size();
  }
  info.latents.push_back(std::move(name));
}

}  // namespace curvegp
