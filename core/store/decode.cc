#include "curvegp/core/store/decode.h"

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"

namespace curvegp {

namespace stored = store::v1;

absl::StatusOr<Layout> DecodeLayout(const stored::Model& model) {
  std::vector<Axis> axes;
  for (const stored::Axis& axis : model.axes()) {
    CURVEGP_ASSIGN_OR_RETURN(Axis decoded,
                             Axis::Create({axis.name(),
                                           Grid({axis.listed().begin(), axis.listed().end()}),
                                           Grid({axis.used().begin(), axis.used().end()}),
                                           axis.logarithmic(),
                                           {axis.axis_unit(), axis.value_unit()}}));
    axes.push_back(std::move(decoded));
  }
  Layout layout(std::move(axes), {model.covariates().begin(), model.covariates().end()});
  CURVEGP_RETURN_IF_ERROR(
      Require(layout.points() > 0 && layout.points() <= kMaxModelPoints, "axes"));
  return layout;
}

absl::StatusOr<ModelParts> Decode(const stored::Model& model) {
  CURVEGP_ASSIGN_OR_RETURN(const Layout layout, DecodeLayout(model));
  CURVEGP_ASSIGN_OR_RETURN(Matrix examples,
                           Decode(model.examples(), layout.size(), kAnySize, "examples"));
  CURVEGP_ASSIGN_OR_RETURN(CurveDistribution distribution, Decode(model.distribution(), layout));
  CURVEGP_ASSIGN_OR_RETURN(NoveltyDetector novelty, Decode(model.novelty(), layout));
  CURVEGP_RETURN_IF_ERROR(Require(!model.targets().empty(), "targets"));

  ModelParts parts{layout,
                   std::move(examples),
                   std::move(distribution),
                   std::move(novelty),
                   {},
                   {model.software_version(), model.seed()}};
  parts.info.held_out_scores = {model.held_out_scores().begin(), model.held_out_scores().end()};
  for (const stored::Target& target : model.targets()) {
    CURVEGP_ASSIGN_OR_RETURN(TargetModel decoded, Decode(target, layout));
    CURVEGP_ASSIGN_OR_RETURN(decoded.limits, DecodeLimits(target, layout));
    parts.targets.push_back(std::move(decoded));
    CURVEGP_RETURN_IF_ERROR(
        Require(target.has_classes() == model.targets(0).has_classes(), "kinds"));
    CURVEGP_ASSIGN_OR_RETURN(parts.info.targets.emplace_back(), DecodeInfo(target));
  }
  return parts;
}

absl::StatusOr<Vector> Decode(const google::protobuf::RepeatedField<double>& values, Index size,
                              std::string_view field) {
  const auto vector = Vector::Map(values.data(), values.size());
  CURVEGP_RETURN_IF_ERROR(
      Require((size == kAnySize || vector.size() == size) && vector.allFinite(), field));
  return Vector(vector);
}

absl::StatusOr<Matrix> Decode(const stored::Matrix& matrix, Index rows, Index columns,
                              std::string_view field) {
  const auto matches = [](uint32_t size, Index wanted) {
    return wanted == kAnySize ? size > 0 : size == wanted;
  };
  const auto& entries = matrix.entries();
  CURVEGP_RETURN_IF_ERROR(Require(
      matches(matrix.rows(), rows) && matches(matrix.columns(), columns) &&
          uint64_t{matrix.rows()} * matrix.columns() == static_cast<uint64_t>(entries.size()) &&
          Vector::Map(entries.data(), entries.size()).allFinite(),
      field));
  return Matrix(Matrix::Map(entries.data(), matrix.rows(), matrix.columns()));
}

absl::Status Require(bool valid, std::string_view field) {
  return valid ? absl::OkStatus() : InvalidArgument("invalid {}", field);
}

}  // namespace curvegp
