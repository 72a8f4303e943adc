// Decodes what a sample's verdict is drawn from.
#include "curvegp/core/status.h"
#include "curvegp/core/store/decode.h"

namespace curvegp {
namespace {

namespace stored = store::v1;

absl::StatusOr<View> DecodeView(const stored::View& from, const Layout& layout, Index classes) {
  CURVEGP_ASSIGN_OR_RETURN(const Preprocessing steps, ParsePreprocessing(from.preprocessing()));
  CURVEGP_RETURN_IF_ERROR(Require(!Clips(steps) && !Centers(steps), "view"));
  const Index points = layout.points();
  View to{Preprocessor(layout, steps, {})};
  CURVEGP_ASSIGN_OR_RETURN(to.scale, Decode(from.scale(), points, "view's scale"));
  CURVEGP_ASSIGN_OR_RETURN(to.centers, Decode(from.centers(), points, classes, "view's centers"));
  CURVEGP_ASSIGN_OR_RETURN(to.limits, Decode(from.limits(), View::kStatistics, classes, "limits"));
  CURVEGP_ASSIGN_OR_RETURN(const Matrix components,
                           Decode(from.components(), kAnySize, points, "view's components"));
  CURVEGP_ASSIGN_OR_RETURN(to.variances, Decode(from.variances(), components.rows(), "variances"));
  CURVEGP_RETURN_IF_ERROR(Require(components.rows() <= CurveDistribution::kMostComponents &&
                                      to.limits.minCoeff() > 0 && to.variances.minCoeff() > 0,
                                  "view"));
  to.components = PackedMatrix(components);
  return to;
}

absl::StatusOr<std::vector<View>> DecodeViews(
    const google::protobuf::RepeatedPtrField<stored::View>& from, const Layout& layout,
    Index classes) {
  std::vector<View> views;
  for (const stored::View& view : from) {
    CURVEGP_ASSIGN_OR_RETURN(View decoded, DecodeView(view, layout, classes));
    views.push_back(std::move(decoded));
  }
  return views;
}

absl::StatusOr<SweepCheck> DecodeSweeps(const stored::SweepCheck& from, const Layout& layout) {
  const std::optional<SweepCheck::Place> place = SweepCheck::Find(layout);
  if (!place) return Require(false, "sweep check");
  SweepCheck to{
      *place, {}, {}, from.least_size(), from.most_size(), from.least_real(), from.most_misfit()};
  const Index count = layout.axes()[place->real].size();
  CURVEGP_ASSIGN_OR_RETURN(to.weights, Decode(from.weights(), count, "sweep's weights"));
  CURVEGP_ASSIGN_OR_RETURN(to.circuits, Decode(from.circuits(), 2 * count, kAnySize, "circuits"));
  return to;
}

}  // namespace

absl::StatusOr<NoveltyDetector> Decode(const stored::NoveltyDetector& from, const Layout& layout) {
  CURVEGP_ASSIGN_OR_RETURN(View raw, DecodeView(from.raw(), layout, 1));
  NoveltyDetector to{std::move(raw)};
  CURVEGP_ASSIGN_OR_RETURN(to.shapes, DecodeViews(from.shapes(), layout, 1));
  if (from.has_sweeps()) {
    CURVEGP_ASSIGN_OR_RETURN(to.sweeps, DecodeSweeps(from.sweeps(), layout));
  }
  const Index covariates = layout.covariate_rows().size;
  CURVEGP_ASSIGN_OR_RETURN(to.covariate_low, Decode(from.covariate_low(), covariates, "bounds"));
  CURVEGP_ASSIGN_OR_RETURN(to.covariate_high, Decode(from.covariate_high(), covariates, "bounds"));
  return to;
}

absl::StatusOr<TargetLimits> DecodeLimits(const stored::Target& target, const Layout& layout) {
  if (!target.has_limits()) return TargetLimits{};
  const stored::TargetLimits& from = target.limits();
  TargetLimits to{from.low(), from.high(), from.variance()};
  CURVEGP_RETURN_IF_ERROR(Require(target.has_classes() || from.class_views().empty(), "limits"));
  CURVEGP_ASSIGN_OR_RETURN(to.class_views,
                           DecodeViews(from.class_views(), layout, target.classes().labels_size()));
  return to;
}

}  // namespace curvegp
