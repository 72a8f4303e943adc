#pragma once

#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "zlib.h"

namespace curvegp::server {

// Decompresses gzip or deflate piece by piece, so that its caller can stop at a limit.
class Inflater {
 public:
  using Take = std::function<absl::Status(std::string_view)>;

  Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  // Passes what `compressed` yields to `take`, until that fails.
  absl::Status Add(std::string_view compressed, const Take& take);
  bool finished() const { return finished_; }

 private:
  z_stream stream_ = {};
  bool finished_ = false;
};

}  // namespace curvegp::server
