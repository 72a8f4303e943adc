#include "curvegp/client/cli/output_file.h"

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "curvegp/core/status.h"
#include "curvegp/core/store/whole_file.h"

namespace curvegp::cli {

namespace fs = std::filesystem;

absl::Status CheckNotAnInput(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (fs::equivalent(output, input, absent)) {
      return InvalidArgument("{} is one of the inputs. Write to another file.", output);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckWritable(const std::string& output) {
  std::error_code absent;
  // Opening a pipe only to try it would end its reader's input.
  if (output.empty() || fs::is_other(output, absent)) return absl::OkStatus();
  if (!fs::exists(output, absent)) return CheckReplaceable(output);
  if (std::ofstream(output, std::ios::app)) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write " + output);
}

}  // namespace curvegp::cli
