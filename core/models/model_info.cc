#include "curvegp/core/models/model_info.h"

#include "fmt/format.h"

namespace curvegp {

std::string PointName(std::string_view curve, double position) {
  return fmt::format("{}@{}", curve, position);
}

}  // namespace curvegp
