// The header is 8 bytes of magic, then the format version in 4 and the checksum in 8, both
// little-endian. The checksum is XXH3-64 of the message, seeded with the version.
#include "curvegp/core/store/model_file.h"

#include <limits>

#include "boost/endian/conversion.hpp"
#include "curvegp/core/status.h"
#include "curvegp/core/store/decode.h"
#include "curvegp/core/store/encode.h"
#include "curvegp/core/store/migrate.h"
#include "curvegp/core/store/whole_file.h"
#include "xxhash.h"

namespace curvegp {
namespace {

// As in PNG, a transfer that rewrites text damages the magic first.
constexpr std::string_view kMagic =
    "\x89"
    "CGP\r\n\x1a\n";
constexpr size_t kVersionAt = 8;
constexpr size_t kChecksumAt = 12;
constexpr size_t kHeaderSize = 20;
// Protobuf's own limit.
constexpr size_t kLargestMessage = std::numeric_limits<int>::max();

uint64_t Checksum(std::string_view message, uint32_t version) {
  return XXH3_64bits_withSeed(message.data(), message.size(), version);
}

absl::Status Damaged(std::string_view how) {
  return Error(absl::StatusCode::kDataLoss,
               "the model file is damaged ({}). Copy it again, or train it again.", how);
}

}  // namespace

absl::Status SaveModel(const Model& model, const std::filesystem::path& path) {
  CURVEGP_ASSIGN_OR_RETURN(const std::string file, EncodeModel(model));
  // Never replace a good model with one that would not open.
  if (const absl::Status opens = DecodeModel(file).status(); !opens.ok()) {
    return Within("the model was not saved", opens);
  }
  return ReplaceFile(path, file);
}

absl::StatusOr<StoredModel> LoadModel(const std::filesystem::path& path) {
  CURVEGP_ASSIGN_OR_RETURN(const std::string file, ReadFile(path, kLargestMessage));
  absl::StatusOr<StoredModel> stored = DecodeModel(file);
  if (!stored.ok()) return Within(path.string(), stored.status());
  return stored;
}

absl::StatusOr<std::string> EncodeModel(const Model& model) {
  const store::v1::Model message = Encode(model.parts());
  std::string file(kMagic);
  file.resize(kHeaderSize);
  if (message.ByteSizeLong() > kLargestMessage - kHeaderSize || !message.AppendToString(&file)) {
    return absl::ResourceExhaustedError(
        "the model is over the file's limit of 2 GiB. Train fewer targets in one model.");
  }
  const std::string_view bytes = file;
  auto* header = reinterpret_cast<unsigned char*>(file.data());
  boost::endian::store_little_u32(header + kVersionAt, kFormatVersion);
  boost::endian::store_little_u64(header + kChecksumAt,
                                  Checksum(bytes.substr(kHeaderSize), kFormatVersion));
  return file;
}

absl::StatusOr<StoredModel> DecodeModel(std::string_view file) {
  if (!kMagic.starts_with(file.substr(0, kMagic.size()))) {
    return absl::DataLossError("this is not a curvegp model file, or its start is damaged");
  }
  if (file.size() < kHeaderSize) return Damaged("it is cut short");
  const auto* header = reinterpret_cast<const unsigned char*>(file.data());
  const uint32_t version = boost::endian::load_little_u32(header + kVersionAt);
  const uint64_t checksum = boost::endian::load_little_u64(header + kChecksumAt);
  const std::string_view message = file.substr(kHeaderSize);
  if (Checksum(message, version) != checksum) return Damaged("its checksum does not match");
  if (version == 0 || version > kFormatVersion) {
    return Error(
        absl::StatusCode::kFailedPrecondition,
        "the model file has format {}, and this release reads formats 1 to {}. Upgrade curvegp.",
        version, kFormatVersion);
  }
  CURVEGP_ASSIGN_OR_RETURN(Model model, DecodeModelMessage(message, version));
  return StoredModel{std::move(model), fmt::format("{:016x}", checksum)};
}

absl::StatusOr<Model> DecodeModelMessage(std::string_view message, uint32_t format) {
  store::v1::Model parsed;
  if (message.size() > kLargestMessage ||
      !parsed.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    return Damaged("its message cannot be parsed");
  }
  const absl::Status migrated = format == 1 ? MigrateFromFormat1(parsed) : absl::OkStatus();
  absl::StatusOr<ModelParts> parts = migrated.ok() ? Decode(parsed) : migrated;
  if (!parts.ok()) return Damaged(Message(parts.status()));
  return Assemble(*std::move(parts));
}

}  // namespace curvegp
