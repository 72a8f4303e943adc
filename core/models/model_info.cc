#include "curvegp/core/models/model_info.h"

#include "fmt/format.h"

namespace curvegp {

std::string PointName(std::string_view curve, double position) {
  return fmt::format("{}@{}", curve, position);
}

std::string DescribeError(const TargetInfo& target) {
  const bool classes = target.kind == TargetKind::kClass;
  const auto shown = [&](double error, int digits) {
    return classes ? fmt::format("{:.1f}%", 100 * error) : fmt::format("{:.{}g}", error, digits);
  };
  std::string text = classes ? "error rate " + shown(target.held_out_error_rate, 4)
                             : "RMSE " + shown(target.held_out_rmse, 4);
  if (const std::optional<ErrorRange>& range = target.held_out_range) {
    text += fmt::format(
        " (95% interval {} to {}{})", shown(range->low, 3), shown(range->high, 3),
        range->groups < target.samples ? fmt::format(", from {} groups", range->groups) : "");
  }
  return text;
}

}  // namespace curvegp
