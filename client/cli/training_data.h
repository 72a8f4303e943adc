// The data that the flags of `train` and `evaluate` name.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/models/train.h"

namespace curvegp::cli {

struct DataFlags {
  std::vector<std::string> paths;
  std::string references;
  std::vector<std::string> targets;
  // Whether `targets` are classes.
  bool classify = false;
  std::vector<std::string> target_curves;
  std::string group;
};

struct TrainingData {
  Dataset training;
  // Has the same classes, and no groups.
  Dataset test;
};

// Prints its notes.
absl::StatusOr<TrainingData> ReadTrainingData(const DataFlags& flags,
                                              const std::vector<std::string>& covariates,
                                              const std::vector<std::string>& test_paths = {});

// On stderr.
void PrintNotes(const std::vector<std::string>& notes);

}  // namespace curvegp::cli
