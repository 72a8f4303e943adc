#pragma once

#include <atomic>
#include <utility>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/server/options.h"

namespace curvegp::server {

// Counts memory that calls share. It must outlive its leases. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(size_t bytes) : total_(bytes) {}

  size_t total() const { return total_; }
  size_t used() const { return used_; }

 private:
  friend class Lease;

  const size_t total_;
  std::atomic<size_t> used_ = 0;
};

// One holder's part of a budget, which is empty at first and is given back at the end.
class Lease {
 public:
  // Of no budget: it may not grow, and what is split from it counts nowhere.
  Lease() = default;
  explicit Lease(MemoryBudget& budget) : budget_(&budget) {}
  Lease(Lease&& other) noexcept { *this = std::move(other); }
  Lease& operator=(Lease&& other) noexcept;
  ~Lease() { Resize(0); }

  // For memory that is in use already. It may overdraw the budget, which then holds others back.
  void Resize(size_t bytes);
  // False, with nothing changed, if the budget has too little left.
  bool TryResize(size_t bytes);
  // Waits for that. OutOfRange if the whole budget is too small, ResourceExhausted after
  // `max_wait`, and Cancelled once `abandoned` is true.
  absl::Status AwaitResize(size_t bytes, Seconds max_wait, const Cancelled& abandoned = {});

  // Hands `bytes` on to another holder, overdrawing the budget by any that this lease lacks.
  Lease Split(size_t bytes);

 private:
  MemoryBudget* budget_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace curvegp::server
