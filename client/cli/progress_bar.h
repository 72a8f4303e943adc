#pragma once

#include <atomic>
#include <string>

namespace curvegp::cli {

// A bar on stderr, erased when this goes. Draws nothing unless stderr is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // `share` is from 0 to 1.
  void Show(double share) const;

 private:
  std::string label_;
  bool terminal_;
  mutable std::atomic<int> shown_ = -1;
};

}  // namespace curvegp::cli
