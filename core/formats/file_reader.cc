#include "curvegp/core/formats/file_reader.h"

#include <algorithm>
#include <filesystem>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Names a file's unnamed samples after it: "cell" if it has one, "cell#1" and so on if several. It
// holds the first back until it knows which.
class SampleNamer {
 public:
  SampleNamer(const InputFile& file, const RecordSink& sink)
      : file_(file), file_name_(std::filesystem::path(file.path).filename()), sink_(sink) {}

  absl::Status Add(Record record) {
    if (++count_ == 1) {
      first_ = std::move(record);
      return absl::OkStatus();
    }
    if (count_ == 2) CURVEGP_RETURN_IF_ERROR(Pass(std::move(first_), 1));
    return Pass(std::move(record), count_);
  }

  absl::Status Finish() { return count_ == 1 ? Pass(std::move(first_), 1) : absl::OkStatus(); }

  size_t count() const { return count_; }

 private:
  absl::Status Pass(Record record, size_t number) {
    if (record.sample.id.empty()) {
      record.sample.id = file_.path == kStandardInput ? std::to_string(number)
                         : count_ == 1                ? file_.name
                                                      : fmt::format("{}#{}", file_.name, number);
    }
    // A title tells one spectrum of a file from another, but the only one is known by the file.
    const auto place = count_ == 1 ? record.aliases.begin() : record.aliases.end();
    record.aliases.insert(place, {file_.path, file_.name, file_name_});
    return sink_(std::move(record));
  }

  const InputFile& file_;
  const std::string file_name_;
  const RecordSink& sink_;
  Record first_;
  size_t count_ = 0;
};

}  // namespace

absl::StatusOr<FormatReader> FindFormatReader(LineReader& lines) {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<std::string_view> head, lines.Peek(8));
  std::string_view first = head.empty() ? "" : Trim(head[0]);
  if (first.starts_with('"')) first.remove_prefix(1);
  if (first == "EXPLAIN") return &ReadGamry;
  if (first.starts_with("EC-Lab ASCII FILE") || first.starts_with("BT-Lab ASCII FILE")) {
    return &ReadBioLogic;
  }
  if (first.starts_with("ZPLOT2") || first.starts_with("ZPlotW") || first.starts_with("Z60W") ||
      first.starts_with("ZView")) {
    return &ReadZView;
  }
  return std::ranges::any_of(head, OpensJcamp) ? &ReadJcamp : nullptr;
}

absl::Status ReadAnyFormat(LineReader lines, bool number_rows, const RecordSink& sink) {
  CURVEGP_ASSIGN_OR_RETURN(const FormatReader read, FindFormatReader(lines));
  if (read != nullptr) return read(lines, sink);
  CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(std::move(lines)));
  return ReadAnyLayout(table, number_rows, sink);
}

absl::Status ReadFile(const InputFile& file, bool number_rows, const RecordSink& sink,
                      std::function<void(size_t)> on_bytes) {
  CURVEGP_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(file.path));
  lines.Listen(std::move(on_bytes));
  const std::string name = lines.name();
  SampleNamer namer(file, sink);
  const absl::Status status = ReadAnyFormat(
      std::move(lines), number_rows, [&](Record record) { return namer.Add(std::move(record)); });
  // A table without curves is skipped when it was found in a folder, because reference values are
  // often kept beside the curves.
  if (file.listed && namer.count() == 0 && absl::IsFailedPrecondition(status)) {
    return absl::OkStatus();
  }
  // The held-back first sample precedes any error in the file, so it is delivered first.
  CURVEGP_RETURN_IF_ERROR(namer.Finish());
  CURVEGP_RETURN_IF_ERROR(status);
  if (namer.count() == 0) return InvalidArgument("{}: it has a header but no samples", name);
  return absl::OkStatus();
}

}  // namespace curvegp
