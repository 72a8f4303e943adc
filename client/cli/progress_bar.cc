#include "curvegp/client/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "fmt/format.h"

namespace curvegp::cli {

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), terminal_(isatty(STDERR_FILENO) != 0) {
  Show(0);
}

ProgressBar::~ProgressBar() {
  if (terminal_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::Show(double share) const {
  constexpr int kWidth = 30;
  if (!terminal_) return;
  share = std::clamp(share, 0.0, 1.0);
  const int percent = static_cast<int>(100 * share);
  if (shown_.exchange(percent) == percent) return;
  const std::string done(static_cast<size_t>(share * kWidth), '#');
  fmt::print(stderr, "\r{} [{:<{}}] {:3}%", label_, done, kWidth, percent);
}

}  // namespace curvegp::cli
