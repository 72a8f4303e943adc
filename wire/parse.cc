#include "curvegp/wire/parse.h"

#include <algorithm>

#include "curvegp/core/status.h"
#include "curvegp/wire/limits.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"

namespace curvegp::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

// The low three bits of a tag, as the encoding defines them.
enum WireType { kVarint = 0, kFixed64 = 1, kLengthDelimited = 2, kFixed32 = 5 };

// Even an empty message takes as much memory as several other fields.
constexpr size_t kMessageWeight = 4;

// One byte of these becomes up to eight in memory.
bool HoldsPackedIntegers(const FieldDescriptor& field) {
  return field.is_packable() && field.type() != FieldDescriptor::TYPE_DOUBLE &&
         field.type() != FieldDescriptor::TYPE_FLOAT;
}

// False also for a group, which no request has.
bool SkipNumber(uint32_t type, CodedInputStream& input) {
  uint64_t number = 0;
  if (type == kVarint) return input.ReadVarint64(&number);
  return type == kFixed64 ? input.Skip(8) : type == kFixed32 && input.Skip(4);
}

// False if the bytes are malformed. The schema has no cycle, which bounds the recursion.
bool CountFields(std::string_view bytes, const google::protobuf::Descriptor& type, size_t& count) {
  CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                         static_cast<int>(bytes.size()));
  for (uint32_t tag = input.ReadTag(); tag != 0 && ++count <= kMaxFields; tag = input.ReadTag()) {
    if (tag % 8 != kLengthDelimited) {
      if (!SkipNumber(tag % 8, input)) return false;
      continue;
    }
    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length) || !input.Skip(length)) return false;
    const FieldDescriptor* field = type.FindFieldByNumber(static_cast<int>(tag / 8));
    if (field == nullptr) continue;
    if (field->message_type()) count += kMessageWeight - 1;
    if (HoldsPackedIntegers(*field)) count += length / 8;
    const std::string_view inner = bytes.substr(input.CurrentPosition() - length, length);
    if (field->message_type() && !CountFields(inner, *field->message_type(), count)) return false;
  }
  return true;
}

}  // namespace

size_t ParsingMemory(std::string_view bytes, const google::protobuf::Descriptor& type) {
  constexpr size_t kBytesPerField = 64;
  size_t fields = 0;
  CountFields(bytes, type, fields);
  return 2 * bytes.size() + kBytesPerField * std::min(fields, kMaxFields);
}

absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request) {
  size_t fields = 0;
  const bool too_short_to_matter = bytes.size() / 2 * kMessageWeight <= kMaxFields;
  const bool well_formed =
      too_short_to_matter || CountFields(bytes, *request.GetDescriptor(), fields);
  if (fields > kMaxFields) {
    return InvalidArgument("the request has more than {} fields. Send smaller batches.",
                           kMaxFields);
  }
  if (!well_formed || !request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return InvalidArgument("the request is not a valid {}", request.GetTypeName());
  }
  return absl::OkStatus();
}

}  // namespace curvegp::wire
