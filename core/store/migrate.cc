#include "curvegp/core/store/migrate.h"

#include <limits>

#include "curvegp/core/status.h"
#include "curvegp/core/store/decode.h"
#include "curvegp/core/store/encode.h"

namespace curvegp {

absl::Status MigrateFromFormat1(store::v1::Model& model) {
  for (store::v1::Axis& axis : *model.mutable_axes()) {
    const Units units = ImpliedUnits(axis.name(), {axis.axis_unit(), axis.value_unit()});
    axis.set_axis_unit(units.axis);
    axis.set_value_unit(units.values);
  }
  CURVEGP_ASSIGN_OR_RETURN(const Layout layout, DecodeLayout(model));
  CURVEGP_ASSIGN_OR_RETURN(const Matrix examples,
                           Decode(model.examples(), layout.size(), kAnySize, "examples"));
  CURVEGP_ASSIGN_OR_RETURN(const CurveDistribution curves, Decode(model.distribution(), layout));

  // Format 1 had one view, made of the distribution's leading components, and two of its limits.
  store::v1::NoveltyDetector& stored = *model.mutable_novelty();
  const Index count = stored.components();
  CURVEGP_RETURN_IF_ERROR(Require(count > 0 && count <= curves.variances.size(), "limits"));
  constexpr double kNoLimit = std::numeric_limits<double>::max();
  Encode(NoveltyDetector{.raw = {.preprocessor = Preprocessor(layout, {}, {}),
                                 .scale = curves.scale,
                                 .centers = curves.center,
                                 .limits = Eigen::Vector4d(stored.t2_limit(), stored.q_limit(),
                                                           kNoLimit, kNoLimit),
                                 .components = PackedMatrix(curves.components.topRows(count)),
                                 .variances = curves.variances.head(count)},
                         .sweeps = SweepCheck::Fit(layout, examples)},
         stored);
  return absl::OkStatus();
}

}  // namespace curvegp
