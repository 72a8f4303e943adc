#include "curvegp/server/memory_budget.h"

#include <algorithm>
#include <thread>

#include "curvegp/core/status.h"

namespace curvegp::server {

Lease& Lease::operator=(Lease&& other) noexcept {
  std::swap(budget_, other.budget_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

// The unsigned difference wraps around when the lease shrinks, and so does the sum.
void Lease::Resize(size_t bytes) {
  if (bytes != bytes_) budget_->used_ += bytes - bytes_;
  bytes_ = bytes;
}

bool Lease::TryResize(size_t bytes) {
  size_t used = budget_->used_;
  do {
    if (bytes > bytes_ && used + (bytes - bytes_) > budget_->total_) return false;
  } while (!budget_->used_.compare_exchange_weak(used, used + bytes - bytes_));
  bytes_ = bytes;
  return true;
}

// Waiters poll, since they have to look for their caller anyway, and no other call takes a lock.
absl::Status Lease::AwaitResize(size_t bytes, Seconds max_wait, const Cancelled& abandoned) {
  if (bytes > budget_->total_) {
    return Error(absl::StatusCode::kOutOfRange,
                 "this may take {} MiB, and the server has {} for such work. Ask for less at a "
                 "time, or give the server more memory.",
                 bytes / kMebibyte + 1, budget_->total_ / kMebibyte);
  }
  for (const auto deadline = Clock::now() + max_wait; !TryResize(bytes);) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(abandoned));
    if (Clock::now() > deadline) {
      return absl::ResourceExhaustedError("other large calls hold the server's memory. Try again.");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return absl::OkStatus();
}

Lease Lease::Split(size_t bytes) {
  if (budget_ == nullptr) return {};
  Resize(std::max(bytes_, bytes));
  Lease part(*budget_);
  part.bytes_ = bytes;
  bytes_ -= bytes;
  return part;
}

}  // namespace curvegp::server
