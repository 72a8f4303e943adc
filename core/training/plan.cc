#include "curvegp/core/training/plan.h"

#include <algorithm>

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

// Additive structure is slow to fit, and pays where samples are too scarce to learn its absence.
constexpr Index kMostRowsForAdditive = 300;

// The scout is the cheapest family that ranks preprocessings well. Impedance spans orders of
// magnitude, and cannot be judged without relevances.
Plan DefaultFamilies(const Layout& layout, const TrainOptions& options) {
  const auto family = [](std::string_view name) { return *FindFamily(name); };
  const bool impedance = layout.impedance();
  return {.scout = family(impedance ? "bands" : "scores"),
          .follow_ups = {{family("fgam"), 1, kMostRowsForAdditive},
                         {family("fam"), 1, kMostRowsForAdditive},
                         {family("ind"), 1},
                         {family(impedance ? "scores" : "bands"), 4},
                         {family("leading"), 4}},
          .preprocessings = {},
          .options = options};
}

std::vector<std::string> PreprocessingNames(const Layout& layout, const TrainOptions& options) {
  if (!options.preprocessing.empty()) return {options.preprocessing};
  // A shift or a slope removes contact resistance, and SNV the size of the cell as well.
  if (layout.impedance()) return {"raw", "scale", "shift+scale", "snv+scale", "d1:5", "d1:5+scale"};

  // Sharp bands need the narrow window, and noisy instruments the wide one.
  const Index points = layout.points() / std::ssize(layout.axes());
  const Index wide = std::max<Index>(25, points / 100) | 1;
  std::vector<std::string> names = {"raw", "scale", "snv", fmt::format("d2:{}+snv", wide)};
  for (const char* steps : {"d1", "d2", "snv+d1", "snv+d2"}) {
    names.emplace_back(steps);
    names.push_back(fmt::format("{}:{}", steps, wide));
  }
  return names;
}

}  // namespace

absl::StatusOr<Plan> MakePlan(const Layout& layout, const TrainOptions& options) {
  CURVEGP_RETURN_IF_ERROR(CheckOptions(options.family));
  Plan plan = DefaultFamilies(layout, options);
  if (options.model != "auto") {
    CURVEGP_ASSIGN_OR_RETURN(plan.scout, FindFamily(options.model));
    plan.follow_ups.clear();
    if (plan.scout->depends_on_centering) {
      plan.follow_ups.push_back({.family = plan.scout, .preprocessings = 4, .centered = true});
    }
  }
  for (const std::string& name : PreprocessingNames(layout, options)) {
    CURVEGP_ASSIGN_OR_RETURN(plan.preprocessings.emplace_back(), ParsePreprocessing(name));
  }
  return plan;
}

}  // namespace curvegp
