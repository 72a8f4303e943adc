// The model and the observations that ArcLength and Krige share.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"
#include "curvegp/v1/process.pb.h"

namespace curvegp::wire {

absl::StatusOr<TimeModel> FromMessage(const v1::ProcessModel& message);

absl::StatusOr<std::vector<Observation>> FromMessages(
    const google::protobuf::RepeatedPtrField<v1::Observation>& messages);

// FromMessage reads it back exactly.
void ToMessage(const TimeModel& model, v1::ProcessModel& message);

inline std::optional<double> If(bool is_set, double value) {
  return is_set ? std::optional(value) : std::nullopt;
}

inline std::vector<double> ToList(const google::protobuf::RepeatedField<double>& values) {
  return {values.begin(), values.end()};
}

// A fit holds a few square matrices.
inline size_t FittingMemory(size_t observations) { return 40 * observations * observations; }

}  // namespace curvegp::wire
