#include "curvegp/core/formats/decoder.h"

#include <uchardet.h>

#include <cerrno>
#include <cstdint>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr std::string_view kReplacement = "\ufffd";
// No encoding's byte grows to more than this in UTF-8.
constexpr size_t kMostGrowth = 4;
// uchardet recognises UTF-8 only after six multibyte characters, and a table may have just one, so
// it is given the same bytes this many times.
constexpr int kDetectorPasses = 6;

std::string EncodingOf(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  for (int i = 0; i < kDetectorPasses; ++i)
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  // uchardet names no encoding for UTF-8 with four-byte characters, such as emoji.
  return name.empty() ? "UTF-8" : name;
}

}  // namespace

absl::Status Decoder::Decode(std::string_view block, std::string& text) {
  if (converter_ == nullptr) {
    if (IsAscii(block)) {
      text.append(block);
      return absl::OkStatus();
    }
    const std::string encoding = EncodingOf(block);
    const iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1) {
      return InvalidArgument("its encoding, {}, cannot be read here. Save it in UTF-8.", encoding);
    }
    converter_.reset(converter);
  }
  pending_.append(block);
  char* input = pending_.data();
  size_t input_left = pending_.size();
  size_t output_left = kMostGrowth * input_left;
  text.resize(text.size() + output_left);
  char* output = text.data() + text.size() - output_left;
  while (iconv(converter_.get(), &input, &input_left, &output, &output_left) == SIZE_MAX &&
         errno == EILSEQ && input_left > 0 && output_left >= kReplacement.size()) {
    output += kReplacement.copy(output, kReplacement.size());
    output_left -= kReplacement.size();
    ++input;
    --input_left;
  }
  text.resize(text.size() - output_left);
  pending_.erase(0, pending_.size() - input_left);
  return absl::OkStatus();
}

}  // namespace curvegp
