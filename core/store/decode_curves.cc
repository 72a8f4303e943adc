// Decodes the distribution of a model's curves.
#include "curvegp/core/status.h"
#include "curvegp/core/store/decode.h"

namespace curvegp {
namespace {

constexpr int kMostClusters = 64;

bool Positive(const VectorView& values) { return values.allFinite() && (values.array() > 0).all(); }

absl::StatusOr<CurveDistribution::Cluster> DecodeCluster(
    const store::v1::CurveDistribution::Cluster& from, Index components) {
  CurveDistribution::Cluster to{from.weight(), {}, {}};
  CURVEGP_RETURN_IF_ERROR(Require(to.weight > 0 && to.weight <= 1, "cluster weight"));
  CURVEGP_ASSIGN_OR_RETURN(to.mean, Decode(from.mean(), components, "cluster mean"));
  CURVEGP_ASSIGN_OR_RETURN(to.root, Decode(from.root(), components, components, "cluster root"));
  return to;
}

}  // namespace

absl::StatusOr<CurveDistribution> Decode(const store::v1::CurveDistribution& from,
                                         const Layout& layout) {
  const Index points = layout.points();
  const Index count = from.variances_size();
  CurveDistribution to;
  to.smooths = from.smooths();
  CURVEGP_ASSIGN_OR_RETURN(to.center, Decode(from.center(), points, "curves' center"));
  CURVEGP_ASSIGN_OR_RETURN(to.scale, Decode(from.scale(), points, "curves' scale"));
  CURVEGP_ASSIGN_OR_RETURN(to.variances, Decode(from.variances(), count, "variances"));
  CURVEGP_ASSIGN_OR_RETURN(to.components, Decode(from.components(), count, points, "components"));
  CURVEGP_ASSIGN_OR_RETURN(to.residual, Decode(from.residual(), points, "residual"));
  CURVEGP_ASSIGN_OR_RETURN(to.persistence, Decode(from.persistence(), points, "persistence"));
  CURVEGP_RETURN_IF_ERROR(
      Require(count > 0 && count <= CurveDistribution::kMostComponents && Positive(to.scale) &&
                  Positive(to.variances) && Positive(to.residual) &&
                  (to.persistence.array().abs() < 1).all() && !from.clusters().empty() &&
                  from.clusters_size() <= kMostClusters,
              "distribution of curves"));
  for (const auto& cluster : from.clusters()) {
    CURVEGP_ASSIGN_OR_RETURN(to.clusters.emplace_back(), DecodeCluster(cluster, count));
  }
  return to;
}

}  // namespace curvegp
