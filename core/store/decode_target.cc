#include <algorithm>
#include <cmath>
#include <set>

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/decode.h"

namespace curvegp {
namespace {

namespace stored = store::v1;

bool Positive(double value) { return value > 0 && std::isfinite(value); }

absl::StatusOr<std::vector<Member>> DecodeAverage(
    const google::protobuf::RepeatedPtrField<stored::Member>& from, const Layout& layout) {
  std::vector<Member> members;
  double total = 0;
  for (const stored::Member& member : from) {
    CURVEGP_RETURN_IF_ERROR(
        Require(Positive(member.weight()) && Positive(member.noise_variance()), "member"));
    CURVEGP_ASSIGN_OR_RETURN(Member decoded, Decode(member, layout));
    members.push_back(std::move(decoded));
    total += member.weight();
  }
  CURVEGP_RETURN_IF_ERROR(Require(std::abs(total - 1) < 1e-9, "weights"));
  return members;
}

absl::StatusOr<OutputCalibration> DecodeOutput(const stored::Target& target) {
  CURVEGP_ASSIGN_OR_RETURN(const TargetTransform transform,
                           TargetTransform::Named(target.transform(), target.low(), target.high()));
  CURVEGP_RETURN_IF_ERROR(
      Require(std::isfinite(target.center()) && Positive(target.scale()), "target scale"));
  CURVEGP_RETURN_IF_ERROR(Require(Positive(target.residual_scale()) &&
                                      target.residual_degrees() >= Calibration::kFewestDegrees &&
                                      target.residual_degrees() <= Calibration::kMostDegrees,
                                  "calibration"));
  const Bounds bounds =
      target.has_bounds() ? Bounds{target.bounds().low(), target.bounds().high()} : Bounds{};
  CURVEGP_RETURN_IF_ERROR(Require(bounds.low < bounds.high, "bounds"));
  return OutputCalibration{{transform, target.center(), target.scale()},
                           Calibration(target.residual_scale(), target.residual_degrees()),
                           bounds};
}

absl::StatusOr<NumberModel> DecodeNumber(const stored::Target& target, const Layout& layout) {
  CURVEGP_ASSIGN_OR_RETURN(const OutputCalibration output, DecodeOutput(target));
  CURVEGP_ASSIGN_OR_RETURN(std::vector<Member> members, DecodeAverage(target.members(), layout));
  return NumberModel{output, std::move(members)};
}

absl::StatusOr<ClassModel> DecodeClasses(const stored::Classes& from, const Layout& layout) {
  const size_t classes = std::set(from.labels().begin(), from.labels().end()).size();
  CURVEGP_RETURN_IF_ERROR(Require(classes >= 1 && classes <= kMaxClasses &&
                                      std::cmp_equal(classes, from.labels_size()) &&
                                      !from.classifiers().empty(),
                                  "classes"));
  ClassModel model;
  for (const stored::BinaryClassifier& classifier : from.classifiers()) {
    CURVEGP_RETURN_IF_ERROR(
        Require(std::cmp_equal(classes, classifier.sides_size()) &&
                    std::isfinite(classifier.slope() + classifier.offset() + classifier.weight()),
                "choice"));
    BinaryClassifier& to = model.classifiers.emplace_back(
        BinaryClassifier{{classifier.sides().begin(), classifier.sides().end()}});
    to.platt = {classifier.slope(), classifier.offset()};
    to.weight = classifier.weight();
    if (classifier.members().empty()) continue;
    CURVEGP_ASSIGN_OR_RETURN(to.members, DecodeAverage(classifier.members(), layout));
  }
  return model;
}

absl::StatusOr<CurveModel> DecodeCurve(const stored::Target& target, const Layout& layout) {
  const stored::Response& from = target.response();
  CURVEGP_ASSIGN_OR_RETURN(const OutputCalibration output, DecodeOutput(target));
  CURVEGP_ASSIGN_OR_RETURN(const Vector grid, Decode(from.grid(), kAnySize, "response grid"));
  const Index size = grid.size();
  CURVEGP_RETURN_IF_ERROR(Require(size >= 2 && size <= kMaxModelPoints, "response grid"));
  CurveModel model{output, {}, {}, {}, {}, {}};
  CURVEGP_ASSIGN_OR_RETURN(model.mean, Decode(from.mean(), size, "response mean"));
  CURVEGP_ASSIGN_OR_RETURN(
      model.components, Decode(from.components(), size, from.scores_size(), "response components"));
  CURVEGP_ASSIGN_OR_RETURN(model.stretch, Decode(from.stretch(), size, "band"));
  CURVEGP_ASSIGN_OR_RETURN(model.noise_variance, Decode(from.noise_variance(), size, "band"));
  CURVEGP_RETURN_IF_ERROR(
      Require(model.stretch.minCoeff() > 0 && model.noise_variance.minCoeff() > 0, "band"));
  for (const stored::Target& score : from.scores()) {
    CURVEGP_ASSIGN_OR_RETURN(NumberModel decoded, DecodeNumber(score, layout));
    model.scores.push_back(std::move(decoded));
  }
  return model;
}

template <typename Kind>
absl::StatusOr<TargetModel> AsTarget(absl::StatusOr<Kind> model) {
  if (!model.ok()) return model.status();
  return TargetModel{*std::move(model)};
}

std::vector<double> Copy(const google::protobuf::RepeatedField<double>& values) {
  return {values.begin(), values.end()};
}

absl::Status DescribeClasses(const stored::Classes& from, TargetInfo& info) {
  info.kind = TargetKind::kClass;
  info.classes = {from.labels().begin(), from.labels().end()};
  info.held_out_error_rate = from.held_out_error_rate();
  info.held_out_confidence = from.held_out_confidence();
  for (const stored::HeldOutLabel& held : from.held_out()) {
    CURVEGP_RETURN_IF_ERROR(
        Require(std::max(held.reference(), held.label()) < info.classes.size(), "held-out label"));
    info.held_out_labels.push_back({held.id(), held.reference(), held.label(), held.probability()});
  }
  return Require(std::ssize(info.latents) == from.classifiers_size(), "latents");
}

absl::Status DescribeCurve(const stored::Response& from, TargetInfo& info) {
  info.kind = TargetKind::kCurve;
  info.grid = Grid(Copy(from.grid()));
  info.units = {from.axis_unit(), from.value_unit()};
  info.held_out_rmse_along = Copy(from.held_out_rmse());
  info.held_out_average_means = Copy(from.held_out_average_means());
  info.held_out_average_stddevs = Copy(from.held_out_average_stddevs());
  const int size = from.grid_size();
  CURVEGP_RETURN_IF_ERROR(Require(from.held_out_rmse_size() == size, "held-out errors"));
  for (const stored::HeldOutCurve& held : from.held_out()) {
    CURVEGP_RETURN_IF_ERROR(Require(held.reference_size() == size && held.mean_size() == size &&
                                        held.lower_size() == size && held.upper_size() == size,
                                    "held-out curve"));
    info.held_out_curves.push_back({held.id(), Copy(held.reference()), Copy(held.mean()),
                                    Copy(held.lower()), Copy(held.upper())});
  }
  return Require(std::ssize(info.latents) == from.scores_size(), "latents");
}

}  // namespace

absl::StatusOr<TargetModel> Decode(const stored::Target& target, const Layout& layout) {
  if (target.has_classes()) return AsTarget(DecodeClasses(target.classes(), layout));
  if (target.has_response()) return AsTarget(DecodeCurve(target, layout));
  return AsTarget(DecodeNumber(target, layout));
}

absl::StatusOr<TargetInfo> DecodeInfo(const stored::Target& target) {
  TargetInfo info{.name = target.name(),
                  .transform = target.transform(),
                  .method = target.method(),
                  .samples = target.samples(),
                  .held_out_rmse = target.held_out_rmse(),
                  .held_out_coverage = target.held_out_coverage(),
                  .latents = {target.latents().begin(), target.latents().end()}};
  if (target.has_held_out_range()) {
    const stored::ErrorRange& range = target.held_out_range();
    info.held_out_range = {range.low(), range.high(), range.groups(), range.beats_baseline()};
  }
  for (const stored::Candidate& tried : target.candidates()) {
    CURVEGP_RETURN_IF_ERROR(
        Require(tried.latent() < std::max<size_t>(info.latents.size(), 1), "candidate"));
    CandidateInfo& candidate = info.candidates.emplace_back(
        CandidateInfo{.family = tried.family(),
                      .preprocessing = tried.preprocessing(),
                      .kernel = tried.kernel(),
                      .weight = tried.weight(),
                      .negative_log_likelihood = tried.negative_log_likelihood(),
                      .latent = tried.latent()});
    if (tried.has_held_out_loss()) candidate.held_out_loss = tried.held_out_loss();
    if (tried.has_held_out_rmse()) candidate.held_out_rmse = tried.held_out_rmse();
  }
  for (const stored::HeldOutSample& sample : target.held_out()) {
    info.held_out.push_back({sample.id(), sample.reference(), sample.mean(), sample.stddev(),
                             sample.lower(), sample.upper(), sample.quantile(), sample.suspect()});
  }
  if (target.has_classes()) CURVEGP_RETURN_IF_ERROR(DescribeClasses(target.classes(), info));
  if (target.has_response()) CURVEGP_RETURN_IF_ERROR(DescribeCurve(target.response(), info));
  return info;
}

}  // namespace curvegp
