#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/sample.h"
#include "curvegp/core/models/explanation.h"
#include "curvegp/core/models/model_info.h"
#include "curvegp/core/models/prediction.h"

namespace curvegp {

struct ModelParts;

// A trained model, from Train or LoadModel. Immutable and cheap to copy, so any number of threads
// may use it at once. Every method computes on the calling thread alone.
class Model {
 public:
  explicit Model(std::shared_ptr<const ModelParts> parts) : parts_(std::move(parts)) {}

  const ModelInfo& info() const;

  // One answer per sample, in order, also for a partial one; a bad sample gets its own
  // InvalidArgument. An answer does not depend, even in its last bit, on the rest of the batch. The
  // call as a whole fails only when `level`, the probability that an interval holds, is not between
  // 0 and 1.
  absl::StatusOr<std::vector<absl::StatusOr<Prediction>>> Predict(
      std::span<const Sample> samples, double level = kDefaultLevel) const;

  // Empty `target` means the first. NotFound if the model has no such target.
  absl::StatusOr<Explanation> Explain(std::string_view target = {},
                                      const Cancelled& cancelled = {}) const;

  // The index of a target in info().targets. Empty `name` means the first. NotFound if the model
  // has no such target.
  absl::StatusOr<size_t> FindTarget(std::string_view name) const;

  // Roughly the multiplications that predicting one sample takes, for scheduling.
  size_t PredictionCost() const;
  // The same for a sample whose curves are imputed from `points` measured points.
  size_t ImputationCost(size_t points) const;
  // Whether predicting `sample` may take that.
  bool Imputes(const Sample& sample) const;
  // Roughly the bytes of memory that the model holds.
  size_t MemoryBytes() const;

  const ModelParts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const ModelParts> parts_;
};

}  // namespace curvegp
