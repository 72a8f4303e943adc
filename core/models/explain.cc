#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/models/families/family.h"
#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr Index kMostPositions = 100;
// The finite-difference step, as a fraction of the bump. It is small enough that the prediction
// responds linearly.
constexpr double kPerturbation = 1e-3;

// The factor that turns the standardised output of a latent's members into the units of the
// transformed target or of its score. It is 1 for classes.
double LatentScale(const TargetModel& target, size_t latent) {
  const auto* curve = std::get_if<CurveModel>(&target.kind);
  const OutputCalibration* output = curve ? &curve->scores[latent].output : target.output();
  return output ? output->scale.scale : 1;
}

// Adds a smooth bump at one position to each example, as high as the curve's usual spread there,
// and takes the root mean square of how far the predictions move.
absl::StatusOr<Profile> Sensitivity(const ModelParts& parts, const TargetModel& target,
                                    size_t curve, const Cancelled& cancelled) {
  const Axis& axis = parts.layout.axes()[curve];
  const Span rows = parts.layout.curve_rows(curve);
  const Vector spread = SpreadOfRows(Rows(parts.examples, rows)).stddev;
  const Matrix before = target.Medians(parts.layout, parts.examples);

  const std::vector<Index> points = EvenlySpaced(axis.size(), kMostPositions);
  const double width = static_cast<double>(axis.size()) / static_cast<double>(points.size());
  const Eigen::ArrayXd along = Eigen::ArrayXd::LinSpaced(axis.size(), 0, axis.size() - 1);
  Profile profile{.kind = Profile::Kind::kSensitivity, .curve = axis.name()};
  for (const Index point : points) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    const Vector bump = spread.array() * (-((along - along[point]) / width).square() / 2).exp();
    Matrix perturbed = parts.examples;
    Rows(perturbed, rows).colwise() += kPerturbation * bump;
    profile.x.push_back(axis.definition().used[point]);
    const Matrix moves = target.Medians(parts.layout, perturbed) - before;
    profile.mean.push_back(std::sqrt(moves.cwiseAbs2().mean()) / kPerturbation);
  }
  return profile;
}

void Rescale(std::vector<double>& values, double factor) {
  for (double& value : values) value *= factor;
}

MemberExplanation ExplainMember(const Layout& layout, const Member& member, double scale) {
  MemberExplanation explanation{member.family, ToString(member.preprocessor.steps()),
                                member.weight};
  const absl::StatusOr<const Family*> family = FindFamily(member.family);
  if (family.ok() && (*family)->explain != nullptr) (*family)->explain(layout, member, explanation);
  for (Profile& profile : explanation.profiles) {
    // GP-IND's beta(t) yields an index, which has no unit, so it is not rescaled.
    if (profile.kind == Profile::Kind::kCoefficient) continue;
    Rescale(profile.mean, scale);
    Rescale(profile.stddev, scale);
  }
  for (Surface& surface : explanation.surfaces) {
    Rescale(surface.mean, scale);
    Rescale(surface.stddev, scale);
  }
  return explanation;
}

}  // namespace

absl::StatusOr<Explanation> Model::Explain(std::string_view target,
                                           const Cancelled& cancelled) const {
  CURVEGP_ASSIGN_OR_RETURN(const size_t index, FindTarget(target));
  const TargetModel& model = parts_->targets[index];
  Explanation explanation{.target = info().targets[index].name};
  for (size_t curve = 0; curve < parts_->layout.axes().size(); ++curve) {
    CURVEGP_ASSIGN_OR_RETURN(explanation.sensitivities.emplace_back(),
                             Sensitivity(*parts_, model, curve, cancelled));
  }
  const std::vector<std::string>& latents = info().targets[index].latents;
  absl::Status waiting;
  model.ForEachMember([&](const Member& member, size_t latent) {
    waiting.Update(CheckCancelled(cancelled));
    if (!waiting.ok()) return;
    explanation.members.push_back(
        ExplainMember(parts_->layout, member, LatentScale(model, latent)));
    if (!latents.empty()) explanation.members.back().latent = latents[latent];
  });
  CURVEGP_RETURN_IF_ERROR(waiting);
  return explanation;
}

}  // namespace curvegp
