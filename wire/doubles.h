#pragma once

#include <algorithm>

#include "google/protobuf/repeated_field.h"

namespace curvegp::wire {

// `from` is contiguous. Through pointers this is memcpy, which protobuf's iterators would hide.
void Append(const auto& from, google::protobuf::RepeatedField<double>* to) {
  const auto size = static_cast<int>(from.size());
  to->Reserve(to->size() + size);
  std::copy_n(from.data(), size, to->AddNAlreadyReserved(size));
}

}  // namespace curvegp::wire
