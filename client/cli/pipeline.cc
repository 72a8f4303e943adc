#include "curvegp/client/cli/pipeline.h"

#include <algorithm>
#include <utility>

#include "curvegp/core/status.h"
#include "curvegp/core/threads.h"

namespace curvegp::cli {
namespace {

// A batch then fits a core's cache, and one call to a server.
constexpr size_t kBatchBytes = 512 << 10;

// `previous` comes by value so that it is let go here, and no chain of results builds up.
absl::Status PrepareAndWrite(const Pipeline::Prepare& prepare, std::span<const Record> records,
                             // NOLINTNEXTLINE(performance-unnecessary-value-param)
                             std::shared_future<absl::Status> previous) {
  const Pipeline::Write write = prepare(records);
  if (previous.valid()) CURVEGP_RETURN_IF_ERROR(previous.get());
  return write();
}

}  // namespace

Pipeline::~Pipeline() {
  for (const Batch& batch : under_way_) {
    if (batch.written.valid()) batch.written.wait();
  }
}

absl::Status Pipeline::Add(Record record, size_t more_bytes) {
  open_bytes_ += record.RoughBytes() + more_bytes;
  open_.push_back(std::move(record));
  if (open_bytes_ < kBatchBytes) return absl::OkStatus();
  return Advance(std::clamp(UsableThreads(), 4, 16));
}

absl::Status Pipeline::Advance(size_t most) {
  if (!open_.empty()) {
    std::shared_future<absl::Status> previous;
    if (!under_way_.empty()) previous = under_way_.back().written;
    Batch& batch = under_way_.emplace_back(Batch{std::exchange(open_, {})});
    batch.written = std::async(std::launch::async, PrepareAndWrite, std::cref(prepare_),
                               std::span<const Record>(batch.records), std::move(previous));
    open_bytes_ = 0;
  }
  for (; under_way_.size() > most; under_way_.pop_front()) {
    CURVEGP_RETURN_IF_ERROR(under_way_.front().written.get());
  }
  return absl::OkStatus();
}

}  // namespace curvegp::cli
