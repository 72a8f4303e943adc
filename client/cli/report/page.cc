#include "curvegp/client/cli/report/page.h"

#include <set>

#include "curvegp/client/cli/report/html.h"
#include "curvegp/core/analysis/components.h"
#include "curvegp/core/analysis/suggestion.h"
#include "curvegp/core/models/families/family.h"
#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/status.h"
#include "nlohmann/json.hpp"

template <>
struct nlohmann::adl_serializer<std::optional<double>> {
  static void to_json(json& to, std::optional<double> value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<double>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<double>());
  }
};

namespace curvegp {

void to_json(nlohmann::json& json, const Grid& grid) {
  json = std::vector(grid.positions().begin(), grid.positions().end());
}
inline void from_json(const nlohmann::json& json, Grid& grid) {
  grid = Grid(json.get<std::vector<double>>());
}

NLOHMANN_JSON_SERIALIZE_ENUM(Profile::Kind, {{Profile::Kind::kSensitivity, "sensitivity"},
                                             {Profile::Kind::kCoefficient, "coefficient"},
                                             {Profile::Kind::kLink, "link"},
                                             {Profile::Kind::kComponent, "component"}})
NLOHMANN_JSON_SERIALIZE_ENUM(TargetKind, {{TargetKind::kNumber, "number"},
                                          {TargetKind::kClass, "class"},
                                          {TargetKind::kCurve, "curve"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Units, axis, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CurveInfo, name, logarithmic, units, used, examples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CandidateInfo, family, preprocessing, weight, held_out_rmse,
                                   latent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeldOutSample, id, reference, mean, stddev, lower, upper,
                                   quantile, suspect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeldOutLabel, id, reference, label, probability)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeldOutCurve, id, reference, mean, lower, upper)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetInfo, name, kind, transform, method, samples,
                                   held_out_rmse, held_out_coverage, latents, candidates, classes,
                                   held_out_error_rate, held_out_confidence, grid, units,
                                   held_out_rmse_along, held_out, held_out_labels, held_out_curves)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelInfo, software_version, seed, curves, covariates, targets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, kind, curve, component, x, mean, stddev)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Surface, curve, x, t, mean, stddev)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemberExplanation, family, preprocessing, weight, profiles,
                                   surfaces, latent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, sensitivities, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suggestions::Step, curves, position, expected_error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suggestions, steps, current_error, complete_error)

namespace cli {

extern const char kModelScript[];

namespace {

// The page draws the heaviest member of each family.
void KeepOnePerFamily(std::vector<MemberExplanation>& members) {
  std::set<std::string> seen;
  std::erase_if(members, [&](const MemberExplanation& m) { return !seen.insert(m.family).second; });
}

nlohmann::json LeadingComponents(const ModelParts& parts) {
  constexpr Index kShown = 4;
  const Components components = ComponentsOf(parts.layout, parts.distribution, kShown);
  nlohmann::json json = {{"shares", ToStdVector(components.shares)},
                         {"smoothed", components.smoothed}};
  for (const Components::Curve& curve : components.curves) {
    std::vector<std::vector<double>> functions;
    for (const auto function : curve.functions.colwise())
      functions.push_back(ToStdVector(function));
    json["curves"].push_back({{"name", curve.name}, {"functions", functions}});
  }
  return json;
}

}  // namespace

absl::StatusOr<std::string> ReportPage(const StoredModel& stored, std::string_view name) {
  nlohmann::json model = stored.model.info();
  model["name"] = name;
  model["components"] = LeadingComponents(stored.model.parts());
  model["fingerprint"] = stored.fingerprint;
  for (const Family* family : Families())
    model["families"][std::string(family->name)] = family->summary;
  for (nlohmann::json& target : model["targets"]) {
    CURVEGP_ASSIGN_OR_RETURN(Explanation explanation,
                             stored.model.Explain(target["name"].get<std::string>()));
    KeepOnePerFamily(explanation.members);
    target.update(nlohmann::json(explanation));
    CURVEGP_ASSIGN_OR_RETURN(target["suggestions"],
                             Suggest(stored.model, {.target = explanation.target}));
  }
  return MakePage(kModelScript, model);
}

}  // namespace cli
}  // namespace curvegp
