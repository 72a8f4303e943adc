#include "curvegp/core/training/search_space.h"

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

absl::StatusOr<SearchSpace> SearchSpace::For(const Layout& layout, const TrainOptions& options) {
  CURVEGP_RETURN_IF_ERROR(CheckOptions(options.family));
  SearchSpace space{
      .first_round = {}, .try_clipping = options.preprocessing.empty(), .try_group_effect = true};

  // The first round takes the cheapest family that ranks preprocessings well. Impedance spans
  // orders of magnitude, and cannot be judged without a relevance for each band.
  const bool automatic = options.model == "auto";
  const char* usual = layout.impedance() ? "bands" : "scores";
  CURVEGP_ASSIGN_OR_RETURN(const Family* first, FindFamily(automatic ? usual : options.model));
  for (const std::string& name : PreprocessingNames(layout, options)) {
    CURVEGP_ASSIGN_OR_RETURN(Preprocessing steps, ParsePreprocessing(name));
    space.first_round.push_back({first, std::move(steps)});
  }

  if (automatic) {
    space.second_round = {
        {.family = *FindFamily("fgam"), .preprocessings = 1, .additive = true},
        {.family = *FindFamily("fam"), .preprocessings = 1, .additive = true},
        {*FindFamily("ind"), 1},
        {*FindFamily(layout.impedance() ? "scores" : "bands"), kPreprocessingsKept},
        {*FindFamily("leading"), kPreprocessingsKept}};
  } else if (first->depends_on_centering) {
    space.second_round = {
        {.family = first, .preprocessings = kPreprocessingsKept, .centered = true}};
  }
  return space;
}

SearchSpace SearchSpace::NarrowedTo(const std::vector<Recipe>& best_first) const {
  std::vector<Recipe> kept;
  for (Recipe recipe : best_first) {
    recipe.family = first_round.front().family;
    if (std::ranges::find(kept, recipe) == kept.end()) kept.push_back(std::move(recipe));
    if (kept.size() == kPreprocessingsKept) break;
  }
  return kept.empty() ? *this : SearchSpace{std::move(kept)};
}

}  // namespace curvegp
