#include "curvegp/core/models/training/plan.h"

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status CheckRange(std::string_view name, int value, int low, int high) {
  if (low <= value && value <= high) return absl::OkStatus();
  return InvalidArgument("{} is {}, but must be from {} to {}", name, value, low, high);
}

absl::Status CheckOptions(const FamilyOptions& options) {
  CURVEGP_RETURN_IF_ERROR(CheckRange("restarts", options.restarts, 0, kMaxRestarts));
  CURVEGP_RETURN_IF_ERROR(CheckRange("components", options.components, 0, kMaxComponents));
  CURVEGP_RETURN_IF_ERROR(CheckRange("order", options.order, 1, kMaxInteractionOrder));
  return options.kernel.empty() ? absl::OkStatus() : ParseKernel(options.kernel).status();
}

std::vector<std::string> FamilyNames(const TrainOptions& options) {
  if (options.model != "auto") return {options.model};
  return {"scores", "bands"};
}

std::vector<std::string> PreprocessingNames(const Layout& layout, const TrainOptions& options) {
  if (!options.preprocessing.empty()) return {options.preprocessing};
  if (layout.impedance()) return {"raw", "scale", "shift", "shift+scale"};
  return {"raw", "d1", "d2", "snv", "snv+d1", "snv+d2"};
}

}  // namespace

absl::StatusOr<Plan> MakePlan(const Layout& layout, const TrainOptions& options) {
  CURVEGP_RETURN_IF_ERROR(CheckOptions(options.family));
  Plan plan{{}, {}, options};
  for (const std::string& name : FamilyNames(options)) {
    CURVEGP_ASSIGN_OR_RETURN(plan.families.emplace_back(), FindFamily(name));
  }
  for (const std::string& name : PreprocessingNames(layout, options)) {
    CURVEGP_ASSIGN_OR_RETURN(plan.preprocessings.emplace_back(), ParsePreprocessing(name));
  }
  return plan;
}

}  // namespace curvegp
