// Bytes to UTF-8: uchardet names the encoding and iconv decodes it.
#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace curvegp {

// Decodes one stream, block by block.
class Decoder {
 public:
  // Appends `block` to `text`. A byte that the encoding lacks becomes U+FFFD.
  absl::Status Decode(std::string_view block, std::string& text);

  // Whether the bytes so far stop inside a character.
  bool unfinished() const { return !pending_.empty(); }

 private:
  // Null while the stream has been ASCII, which says nothing of what follows.
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string pending_;
};

}  // namespace curvegp
