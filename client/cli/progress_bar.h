#pragma once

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
};

}  // namespace curvegp::cli
