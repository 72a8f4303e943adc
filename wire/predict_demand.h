// What a batch of predictions will take.
#pragma once

#include "curvegp/core/models/model.h"
#include "curvegp/v1/prediction.pb.h"
#include "curvegp/wire/demand.h"

namespace curvegp::wire {

// A batch is predicted in slices of this much work, so that it can be abandoned and is never copied
// whole.
inline constexpr size_t kSliceCost = 50'000'000;

absl::Status CheckBatchSize(size_t samples);
// Likewise, and OutOfRange if the predicted curves would be too large.
absl::Status CheckBatch(const ModelInfo& info, size_t samples);

// For `samples` that each have `points` measured points and an id of `id_bytes`. Nothing for a
// batch that Predict refuses for its size.
Demand BatchDemand(const Model& model, size_t samples, size_t points, size_t id_bytes,
                   bool imputed);

Demand PredictDemand(const Model& model, const v1::PredictRequest& request);

// The memory of Explain or Suggest, which predict a few hundred curves at a time.
size_t StudyMemory(const Model& model, size_t request_bytes);

// The work of each sample of one batch. Finding out whether a sample is partial takes as long as
// resampling it, so that is done once for a run of samples on the same grids.
class SampleWork {
 public:
  // The model and the samples must outlive this.
  explicit SampleWork(const Model& model) : model_(model) {}

  size_t Of(const v1::Sample& sample);
  // The most memory that any of the samples so far needs for itself.
  size_t most_bytes() const { return most_bytes_; }

 private:
  const Model& model_;
  const v1::Sample* last_ = nullptr;
  size_t last_work_ = 0;
  size_t most_bytes_ = 0;
};

}  // namespace curvegp::wire
