#include "curvegp/wire/describe.h"

#include <span>

#include "curvegp/core/status.h"
#include "curvegp/wire/doubles.h"

namespace curvegp::wire {
namespace {

void Write(const CurveInfo& curve, v1::CurveDescription& message) {
  message.set_name(curve.name);
  Append(curve.grid.positions(), message.mutable_grid());
  message.set_logarithmic(curve.logarithmic);
  message.set_axis_unit(curve.units.axis);
  message.set_value_unit(curve.units.values);
}

void Write(const TargetInfo& target, v1::TargetDescription& message) {
  message.set_name(target.name);
  message.set_transform(target.transform);
  message.set_method(target.method);
  message.set_held_out_rmse(target.held_out_rmse);
  message.mutable_classes()->Assign(target.classes.begin(), target.classes.end());
  message.set_held_out_error_rate(target.held_out_error_rate);
  Append(target.grid.positions(), message.mutable_grid());
  for (const CandidateInfo& candidate : target.candidates) {
    if (candidate.weight == 0) continue;
    v1::MemberDescription& member = *message.add_members();
    member.set_family(candidate.family);
    member.set_preprocessing(candidate.preprocessing);
    member.set_kernel(candidate.kernel);
    member.set_weight(candidate.weight);
    if (!target.latents.empty()) member.set_latent(target.latents[candidate.latent]);
  }
}

v1::ProfileKind ToWire(Profile::Kind kind) {
  switch (kind) {
    case Profile::Kind::kSensitivity:
      return v1::PROFILE_KIND_SENSITIVITY;
    case Profile::Kind::kCoefficient:
      return v1::PROFILE_KIND_COEFFICIENT;
    case Profile::Kind::kLink:
      return v1::PROFILE_KIND_LINK;
    case Profile::Kind::kComponent:
      return v1::PROFILE_KIND_COMPONENT;
  }
  return v1::PROFILE_KIND_UNSPECIFIED;
}

void Write(const Profile& profile, v1::Profile& message) {
  message.set_kind(ToWire(profile.kind));
  message.set_curve(profile.curve);
  message.set_component(profile.component);
  Append(profile.x, message.mutable_x());
  Append(profile.mean, message.mutable_mean());
  Append(profile.stddev, message.mutable_stddev());
}

void Write(const Surface& surface, v1::Surface& message) {
  message.set_curve(surface.curve);
  Append(surface.x, message.mutable_x());
  Append(surface.t, message.mutable_t());
  Append(surface.mean, message.mutable_mean());
  Append(surface.stddev, message.mutable_stddev());
}

void Write(const MemberExplanation& member, v1::MemberExplanation& message) {
  message.set_family(member.family);
  message.set_preprocessing(member.preprocessing);
  message.set_weight(member.weight);
  message.set_latent(member.latent);
  for (const Profile& profile : member.profiles) Write(profile, *message.add_profiles());
  for (const Surface& surface : member.surfaces) Write(surface, *message.add_surfaces());
}

}  // namespace

void Describe(const Model& model, v1::GetModelResponse& response) {
  const ModelInfo& info = model.info();
  for (const CurveInfo& curve : info.curves) Write(curve, *response.add_curves());
  response.mutable_covariates()->Assign(info.covariates.begin(), info.covariates.end());
  for (const TargetInfo& target : info.targets) Write(target, *response.add_targets());
  response.set_software_version(info.software_version);
}

absl::Status Explain(const Model& model, const v1::ExplainRequest& request,
                     v1::ExplainResponse& response, const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const Explanation explanation,
                           model.Explain(request.target(), cancelled));
  response.set_target(explanation.target);
  for (const Profile& profile : explanation.sensitivities) {
    Write(profile, *response.add_sensitivities());
  }
  for (const MemberExplanation& member : explanation.members) {
    Write(member, *response.add_members());
  }
  return absl::OkStatus();
}

}  // namespace curvegp::wire
