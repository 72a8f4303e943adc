#include "curvegp/core/formats/decoder.h"

#include <uchardet.h>

#include <cerrno>
#include <cstdint>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr std::string_view kReplacement = "\ufffd";
// No encoding's byte grows to more than this in UTF-8.
constexpr size_t kMostGrowth = 4;

std::string EncodingOf(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

}  // namespace

absl::Status Decoder::Decode(std::string_view block, std::string& text) {
  if (block.empty()) return absl::OkStatus();
  if (converter_ == nullptr) {
    const std::string encoding = EncodingOf(block);
    if (encoding == "ASCII") {
      text.append(block);
      return absl::OkStatus();
    }
    const iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) != -1) converter_.reset(converter);
    if (encoding.empty() || converter_ == nullptr) {
      return InvalidArgument("its encoding is not recognised. Save it as text in UTF-8.");
    }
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
