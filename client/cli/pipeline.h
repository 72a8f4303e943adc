#pragma once

#include <deque>
#include <functional>
#include <future>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp::cli {

// Works on batches of records on other threads while the next are read. It holds a few batches,
// however long the input is.
class Pipeline {
 public:
  // Batches are prepared side by side, and then written one at a time, in their order.
  using Write = std::function<absl::Status()>;
  // The records last until they have been written.
  using Prepare = std::function<Write(std::span<const Record>)>;

  explicit Pipeline(Prepare prepare) : prepare_(std::move(prepare)) {}
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  // Both give the first error of any Write, after which nothing more is written.
  // `more_bytes` is what the record grows by when it is prepared.
  absl::Status Add(Record record, size_t more_bytes = 0);
  absl::Status Finish() { return Advance(0); }

 private:
  struct Batch {
    std::vector<Record> records;
    std::shared_future<absl::Status> written = {};
  };

  // Starts the open batch, then waits until no more than `most` are under way.
  absl::Status Advance(size_t most);

  const Prepare prepare_;
  std::vector<Record> open_;
  size_t open_bytes_ = 0;
  std::deque<Batch> under_way_;
};

}  // namespace curvegp::cli
