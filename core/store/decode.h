// From the stored message back to a model. A checksum only proves that the bytes are as written, so
// every dimension is checked against the others before anything is computed with it.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/models/model_parts.h"
#include "curvegp/store/v1/model.pb.h"

namespace curvegp {

// Errors name the field at fault.
absl::StatusOr<ModelParts> Decode(const store::v1::Model& model);
absl::StatusOr<Layout> DecodeLayout(const store::v1::Model& model);
absl::StatusOr<TargetModel> Decode(const store::v1::Target& target, const Layout& layout);
absl::StatusOr<TargetInfo> DecodeInfo(const store::v1::Target& target);
absl::StatusOr<Member> Decode(const store::v1::Member& member, const Layout& layout);
absl::StatusOr<CurveDistribution> Decode(const store::v1::CurveDistribution& from,
                                         const Layout& layout);
absl::StatusOr<NoveltyDetector> Decode(const store::v1::NoveltyDetector& from,
                                       const Layout& layout);
absl::StatusOr<TargetLimits> DecodeLimits(const store::v1::Target& target, const Layout& layout);

// Stands for a dimension that nothing else determines.
inline constexpr Index kAnySize = -1;

// These two fail unless the dimensions match and every entry is finite.
absl::StatusOr<Vector> Decode(const google::protobuf::RepeatedField<double>& values, Index size,
                              std::string_view field);
absl::StatusOr<Matrix> Decode(const store::v1::Matrix& matrix, Index rows, Index columns,
                              std::string_view field);

// OK if `valid`, or else an InvalidArgument that names `field`.
absl::Status Require(bool valid, std::string_view field);

}  // namespace curvegp
