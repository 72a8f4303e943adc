// The lines of a text file, in UTF-8, whatever its encoding and line ends.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "curvegp/core/formats/decoder.h"

namespace curvegp {

// The path that stands for standard input.
inline constexpr std::string_view kStandardInput = "-";

// Streams in blocks, so memory is bounded by the longest line. Errors name the file.
class LineReader {
 public:
  static absl::StatusOr<LineReader> Open(const std::string& path);
  // `bytes` must outlive the reader. `name` is for messages.
  static absl::StatusOr<LineReader> FromBytes(std::string_view bytes, std::string name);

  // False at the end. `line` has no line end and is valid until the next call of any method.
  absl::StatusOr<bool> Next(std::string_view& line);

  // Consumes lines up to and including the first that `wanted` accepts. False if none does.
  absl::StatusOr<bool> SkipTo(absl::FunctionRef<bool(std::string_view)> wanted,
                              std::string_view& line);

  // The next line that is not blank.
  absl::StatusOr<bool> NextNonBlank(std::string_view& line);

  // The coming lines that are not blank, without consuming them: `count` of them, or fewer if they
  // are very long or the file ends. Valid until the next call of any method.
  absl::StatusOr<std::vector<std::string_view>> Peek(size_t count);

  // `listener` is told the size of each block as it is read.
  void Listen(std::function<void(size_t bytes)> listener) { listener_ = std::move(listener); }

  const std::string& name() const { return name_; }
  // The number of the line last returned, counted from 1.
  size_t line_number() const { return line_number_; }
  // The file and line for an error message, such as "sweep.DTA, line 14".
  std::string Place() const;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  LineReader(File file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

  // The length of the line that starts `offset` past `start_`, or npos at the end of the file.
  absl::StatusOr<size_t> LineLength(size_t offset);
  absl::Status ReadBlock();
  void UnifyLineEnds(size_t from);

  File file_;
  std::string name_;
  std::function<void(size_t)> listener_;
  Decoder decoder_;
  std::string block_;
  // Decoded text, with LF for every line end. What precedes `start_` has been consumed.
  std::string text_;
  size_t start_ = 0;
  size_t line_number_ = 0;
  bool begun_ = false;
  bool ended_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace curvegp
