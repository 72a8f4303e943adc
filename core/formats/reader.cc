#include "curvegp/core/formats/reader.h"

#include <algorithm>
#include <filesystem>

#include "curvegp/core/formats/file_reader.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// Small files are read side by side, a group at a time, and held until their turn.
constexpr size_t kGroupFiles = 128;
constexpr size_t kSmallFileBytes = 256 << 10;
constexpr size_t kMostHeldBytes = 512 << 10;

// The records of a file that is small and has no error, or else none. Such other files are streamed
// when their turn comes, so that errors are reported in order.
std::vector<Record> ReadAhead(const InputFile& file) {
  if (!file.bytes || *file.bytes > kSmallFileBytes) return {};
  std::vector<Record> records;
  size_t held = 0;
  const absl::Status status = ReadFile(file, false, [&](Record record) {
    held += record.RoughBytes();
    records.push_back(std::move(record));
    return held <= kMostHeldBytes ? absl::OkStatus() : absl::CancelledError();
  });
  if (!status.ok()) return {};
  return records;
}

absl::Status ReadFiles(std::span<const InputFile> files, const RecordSink& sink,
                       const std::function<void(size_t)>& on_bytes) {
  for (size_t first = 0; first < files.size(); first += kGroupFiles) {
    const auto group = files.subspan(first, std::min(kGroupFiles, files.size() - first));
    std::vector<std::vector<Record>> held(group.size());
    tbb::parallel_for(size_t{0}, group.size(), [&](size_t i) { held[i] = ReadAhead(group[i]); });
    for (size_t i = 0; i < group.size(); ++i) {
      if (held[i].empty()) {
        CURVEGP_RETURN_IF_ERROR(ReadFile(group[i], false, sink, on_bytes));
        continue;
      }
      for (Record& record : held[i]) CURVEGP_RETURN_IF_ERROR(sink(std::move(record)));
      on_bytes(*group[i].bytes);
    }
  }
  return absl::OkStatus();
}

// Adds up the bytes that it is told of, and reports them as a share of all.
std::function<void(size_t)> ByteCounter(std::span<const InputFile> files,
                                        const std::function<void(double)>& progress) {
  size_t total = 0;
  for (const InputFile& file : files) total += file.bytes.value_or(0);
  const auto sized = [](const InputFile& file) { return file.bytes.has_value(); };
  if (!progress || total == 0 || !std::ranges::all_of(files, sized)) return [](size_t) {};
  return [&progress, total, done = std::make_shared<size_t>()](size_t bytes) {
    *done += bytes;
    progress(static_cast<double>(*done) / static_cast<double>(total));
  };
}

}  // namespace

absl::Status ReadRecords(std::span<const std::string> paths, const RecordSink& consume,
                         const ReadOptions& options) {
  CURVEGP_ASSIGN_OR_RETURN(std::vector<InputFile> files, ListInputFiles(paths));
  const bool alone = files.size() == 1;
  std::erase_if(files, [&](const InputFile& file) {
    std::error_code unknown;
    return file.listed && std::filesystem::equivalent(file.path, options.except, unknown);
  });
  // Files from one instrument mostly repeat one grid, which need be kept only once.
  Grid shared;
  bool found = false;
  const RecordSink share_grids = [&](Record record) {
    for (Curve& curve : record.sample.curves) {
      if (!alone && curve.grid == shared) curve.grid = shared;
    }
    if (!record.sample.curves.empty()) shared = record.sample.curves[0].grid;
    found = true;
    return consume(std::move(record));
  };
  const std::function<void(size_t)> on_bytes = ByteCounter(files, options.progress);
  CURVEGP_RETURN_IF_ERROR(alone && !files.empty() ? ReadFile(files[0], true, share_grids, on_bytes)
                                                  : ReadFiles(files, share_grids, on_bytes));
  if (found || paths.empty()) return absl::OkStatus();
  return InvalidArgument("{}: no file in the folder has curves", paths[0]);
}

absl::StatusOr<std::vector<Record>> ReadAllRecords(std::span<const std::string> paths) {
  std::vector<Record> records;
  CURVEGP_RETURN_IF_ERROR(ReadRecords(paths, [&](Record record) {
    records.push_back(std::move(record));
    return absl::OkStatus();
  }));
  return records;
}

}  // namespace curvegp
