// What one request may hold. docs/api.md lists these for users.
#pragma once

#include <cstddef>

#include "curvegp/core/dataset/dataset.h"

namespace curvegp::wire {

inline constexpr size_t kMaxSamples = 100'000;
inline constexpr size_t kMaxPointsPerCurve = 1'000'000;
inline constexpr size_t kMaxNameBytes = 1024;
// Of the curves and the class probabilities that are predicted, over all samples.
inline constexpr size_t kMaxAnsweredPoints = 4'000'000;
// Curves and covariates of one sample, or tensors of one request.
using curvegp::kMaxInputs;
// Two bytes on the wire can become a hundred in memory, so size alone is no bound.
inline constexpr size_t kMaxFields = 4'000'000;
inline constexpr size_t kMaxTensorElements = 16'000'000;
inline constexpr size_t kMaxJsonDepth = 16;
// Each thread of a served fit has matrices of its own.
inline constexpr int kMostThreadsOfAFit = 4;

}  // namespace curvegp::wire
