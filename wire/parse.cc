#include "curvegp/wire/parse.h"

#include "curvegp/core/status.h"
#include "curvegp/wire/limits.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

namespace curvegp::wire {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;

// Even an empty message takes as much memory as several other fields.
constexpr size_t kMessageWeight = 4;

// One byte of these becomes up to eight in memory.
bool HoldsPackedIntegers(const FieldDescriptor& field) {
  return field.is_packable() && field.type() != FieldDescriptor::TYPE_DOUBLE &&
         field.type() != FieldDescriptor::TYPE_FLOAT;
}

// False if the bytes are malformed. The schema has no cycle, which bounds the recursion.
bool CountFields(std::string_view bytes, const google::protobuf::Descriptor& type, size_t& count) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  for (uint32_t tag = input.ReadTag(); tag != 0 && ++count <= kMaxFields; tag = input.ReadTag()) {
    const WireFormatLite::WireType kind = WireFormatLite::GetTagWireType(tag);
    if (kind == WireFormatLite::WIRETYPE_START_GROUP) return false;
    if (kind != WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      if (!WireFormatLite::SkipField(&input, tag)) return false;
      continue;
    }
    int length = 0;
    if (!input.ReadVarintSizeAsInt(&length) || !input.Skip(length)) return false;
    const FieldDescriptor* field = type.FindFieldByNumber(WireFormatLite::GetTagFieldNumber(tag));
    if (field == nullptr) continue;
    if (field->message_type()) count += kMessageWeight - 1;
    if (HoldsPackedIntegers(*field)) count += length / 8;
    const std::string_view inner = bytes.substr(input.CurrentPosition() - length, length);
    if (field->message_type() && !CountFields(inner, *field->message_type(), count)) return false;
  }
  return true;
}

}  // namespace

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
