// One file, in whichever format it has.
#pragma once

#include <functional>

#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/input_files.h"

namespace curvegp {

// Passes each sample of `file` to `sink`, naming those that have no id. `on_bytes` is told the size
// of each block that is read.
absl::Status ReadFile(const InputFile& file, bool number_rows, const RecordSink& sink,
                      std::function<void(size_t)> on_bytes = {});

}  // namespace curvegp
