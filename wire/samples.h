// Samples and their errors, between the wire and the core.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/sample.h"
#include "curvegp/v1/prediction.pb.h"

namespace curvegp::wire {

// Of all its curves.
size_t MeasuredPoints(const v1::Sample& sample);

bool OnSameGrids(const v1::Sample& a, const v1::Sample& b);

// No fewer than the distinct positions of all their curves.
size_t MostPositions(const google::protobuf::RepeatedPtrField<v1::Sample>& samples);

// Reads the samples of one batch. Those that repeat a grid share it, as a table's rows do.
class SampleReader {
 public:
  // Checks the limits only: whether a sample makes sense is for the model to say.
  absl::StatusOr<Sample> Read(const v1::Sample& message);

 private:
  // By a curve's place in its sample.
  std::vector<Grid> last_grids_;
};

void Write(const Sample& sample, v1::Sample& message);
void Write(const absl::Status& error, v1::Failure& message);

}  // namespace curvegp::wire
