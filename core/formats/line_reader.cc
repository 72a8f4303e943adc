#include "curvegp/core/formats/line_reader.h"

#include <cerrno>
#include <cstring>

#include "curvegp/core/formats/binary_files.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kBlockBytes = 64 << 10;
// Peeking stops here once it has a few lines, and at kMaxRowBytes in any case.
constexpr size_t kPeekBytes = 256 << 10;
constexpr size_t kLeastPeekLines = 16;
constexpr std::string_view kByteOrderMark = "\ufeff";
constexpr size_t kNone = std::string::npos;

absl::Status SystemError(std::string_view name) {
  return Error(errno == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInvalidArgument,
               "{}: {}", name, std::strerror(errno));
}

}  // namespace

absl::StatusOr<LineReader> LineReader::Open(const std::string& path) {
  if (path == kStandardInput) {
    return LineReader(File(stdin, [](std::FILE*) { return 0; }), "standard input");
  }
  File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (file == nullptr) return SystemError(path);
  return LineReader(std::move(file), path);
}

absl::StatusOr<LineReader> LineReader::FromBytes(std::string_view bytes, std::string name) {
  File file(fmemopen(const_cast<char*>(bytes.data()), bytes.size(), "rb"), std::fclose);
  if (file == nullptr) return SystemError(name);
  return LineReader(std::move(file), std::move(name));
}

std::string LineReader::Place() const { return fmt::format("{}, line {}", name_, line_number_); }

absl::StatusOr<bool> LineReader::Next(std::string_view& line) {
  CURVEGP_ASSIGN_OR_RETURN(const size_t length, LineLength(0));
  if (length == kNone) return false;
  line = std::string_view{text_}.substr(start_, length);
  start_ += length + 1;
  ++line_number_;
  return true;
}

absl::StatusOr<bool> LineReader::SkipTo(absl::FunctionRef<bool(std::string_view)> wanted,
                                        std::string_view& line) {
  for (;;) {
    CURVEGP_ASSIGN_OR_RETURN(const bool more, Next(line));
    if (!more || wanted(line)) return more;
  }
}

absl::StatusOr<bool> LineReader::NextNonBlank(std::string_view& line) {
  return SkipTo([](std::string_view text) { return !Trim(text).empty(); }, line);
}

absl::StatusOr<std::vector<std::string_view>> LineReader::Peek(size_t count) {
  std::vector<std::pair<size_t, size_t>> extents;
  for (size_t offset = 0; extents.size() < count && offset < kMaxRowBytes &&
                          (offset < kPeekBytes || extents.size() < kLeastPeekLines);) {
    CURVEGP_ASSIGN_OR_RETURN(const size_t length, LineLength(offset));
    if (length == kNone) break;
    if (!Trim(std::string_view{text_}.substr(start_ + offset, length)).empty()) {
      extents.emplace_back(offset, length);
    }
    offset += length + 1;
  }
  std::vector<std::string_view> lines;
  for (const auto& [offset, length] : extents) lines.emplace_back(&text_[start_ + offset], length);
  return lines;
}

absl::StatusOr<size_t> LineReader::LineLength(size_t offset) {
  for (size_t searched = offset;;) {
    const size_t end = text_.find('\n', start_ + searched);
    if (end != kNone) return end - start_ - offset;
    if (ended_) return kNone;
    searched = text_.size() - start_;
    if (searched - offset > kMaxRowBytes) {
      return InvalidArgument("{}: a line is longer than the limit of {} MiB", name_,
                             kMaxRowBytes >> 20);
    }
    CURVEGP_RETURN_IF_ERROR(Within(name_, ReadBlock()));
  }
}

absl::Status LineReader::ReadBlock() {
  text_.erase(0, std::exchange(start_, 0));
  block_.resize(kBlockBytes);
  block_.resize(std::fread(block_.data(), 1, kBlockBytes, file_.get()));
  ended_ = block_.size() < kBlockBytes;
  // Extends the block to an ASCII byte, because encoding detection needs whole characters.
  for (int next = 0; !ended_ && block_.size() < 2 * kBlockBytes && (block_.back() & 0x80) != 0 &&
                     (next = std::fgetc(file_.get())) != EOF;) {
    block_.push_back(static_cast<char>(next));
  }
  if (std::ferror(file_.get()) != 0) return InvalidArgument("{}", std::strerror(errno));
  if (listener_) listener_(block_.size());

  const size_t from = text_.size();
  const bool first = !std::exchange(begun_, true);
  if (first) CURVEGP_RETURN_IF_ERROR(CheckSignature(block_));
  const absl::Status decoded = decoder_.Decode(block_, text_);
  if (first) CURVEGP_RETURN_IF_ERROR(CheckIsText(decoded.ok() ? text_ : block_));
  CURVEGP_RETURN_IF_ERROR(decoded);
  if (first && text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
  UnifyLineEnds(from);
  if (!ended_) return absl::OkStatus();
  if (decoder_.unfinished()) return InvalidArgument("it is cut short inside a character");
  if (!text_.empty() && text_.back() != '\n') text_.push_back('\n');
  return absl::OkStatus();
}

void LineReader::UnifyLineEnds(size_t from) {
  size_t kept = from;
  while (from < text_.size()) {
    if (std::exchange(after_carriage_return_, false) && text_[from] == '\n') ++from;
    const size_t end = std::min(text_.find('\r', from), text_.size());
    if (kept != from) std::memmove(&text_[kept], &text_[from], end - from);
    kept += end - from;
    from = end + 1;
    after_carriage_return_ = end < text_.size();
    if (after_carriage_return_) text_[kept++] = '\n';
  }
  text_.resize(kept);
}

}  // namespace curvegp
