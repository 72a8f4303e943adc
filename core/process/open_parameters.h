// The hyperparameters that a model leaves open (without a value), as coordinates for the optimiser.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/optimizer.h"
#include "curvegp/core/process/observation_table.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

// The coordinates are, in order: the logarithms of the kernel's open settings, those of the noise
// variances, and the coregionalisation matrix L L^T, where row i of L is exp(c) (a_1, ..., a_(i-1),
// 1). The weak priors are centred on scales taken from the data, so a change of units changes
// nothing.
class OpenParameters {
 public:
  static absl::StatusOr<OpenParameters> Create(const TimeModel& model,
                                               std::span<const Observation> observations);

  std::span<const Parameter> parameters() const { return parameters_; }
  // How many of the coordinates belong to the kernel.
  Index kernel_size() const { return kernel_size_; }
  // How many noise variances follow them: one for each order of derivative that needs one.
  Index noise_size() const { return std::ssize(noise_orders_); }

  TimeModel At(const Vector& point) const;

  // Starting points for the optimiser: the priors' centre, and variants of it with other length
  // scales and noise levels.
  std::vector<Vector> CandidateStarts() const;

 private:
  TimeModel model_;
  std::vector<Parameter> parameters_;
  Index kernel_size_ = 0;
  std::vector<Index> lengthscales_;
  std::vector<int> noise_orders_;
  // Zero unless the coregionalisation matrix is open.
  Index open_outputs_ = 0;
};

}  // namespace curvegp
