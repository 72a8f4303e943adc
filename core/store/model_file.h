// The model file (.cgp): a magic number, a format version, a checksum and a protobuf message.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvegp/core/models/model.h"

namespace curvegp {

// The format that is written. All earlier ones are read.
inline constexpr uint32_t kFormatVersion = 2;

struct StoredModel {
  Model model;
  // The checksum as 16 hex digits: it identifies this model wherever the file goes.
  std::string fingerprint;
};

// Writes a temporary file, syncs it and renames it, so `path` is always the old model or the new.
absl::Status SaveModel(const Model& model, const std::filesystem::path& path);

// Validates every dimension and runs no code. NotFound if there is no file, DataLoss if it is
// damaged or not a model, FailedPrecondition if a newer release wrote it.
absl::StatusOr<StoredModel> LoadModel(const std::filesystem::path& path);

// These write and read the bytes of a model file in memory.
absl::StatusOr<std::string> EncodeModel(const Model& model);
absl::StatusOr<StoredModel> DecodeModel(std::string_view file);

// The last step of DecodeModel: decodes the protobuf message that follows the header, without
// verifying any checksum.
absl::StatusOr<Model> DecodeModelMessage(std::string_view message,
                                         uint32_t format = kFormatVersion);

}  // namespace curvegp
