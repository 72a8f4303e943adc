#include <cmath>

#include "curvegp/core/status.h"
#include "curvegp/core/store/decode.h"

namespace curvegp {
namespace {

namespace stored = store::v1;

// The limit on Chebyshev nodes. Their transform is a square matrix, which a small file must not be
// able to make huge.
constexpr Index kMostNodes = 1024;

absl::StatusOr<Kernel> DecodeKernel(const stored::Kernel& from) {
  Kernel kernel{.interactions = {from.interactions().begin(), from.interactions().end()}};
  if (!from.joint().empty()) {
    CURVEGP_ASSIGN_OR_RETURN(kernel.joint, ParseKernel(from.joint()));
  }
  if (!from.additive().empty()) {
    CURVEGP_ASSIGN_OR_RETURN(kernel.additive, ParseKernel(from.additive()));
  }
  CURVEGP_RETURN_IF_ERROR(
      Require(kernel.Complete() && from.interactions_size() < kMaxInteractionOrder, "kernel"));
  return kernel;
}

absl::StatusOr<Posterior> DecodePosterior(const stored::Posterior& from) {
  CURVEGP_ASSIGN_OR_RETURN(Vector weights, Decode(from.weights(), kAnySize, "posterior weights"));
  const Index size = weights.size();
  CURVEGP_RETURN_IF_ERROR(Require(size > 0, "posterior weights"));
  CURVEGP_ASSIGN_OR_RETURN(const Vector triangle,
                           Decode(from.whitener(), size * (size + 1) / 2, "whitener"));
  Matrix whitener = Matrix::Zero(size, size);
  for (Index j = 0, first = 0; j < size; first += size - j++) {
    whitener.col(j).tail(size - j) = triangle.segment(first, size - j);
  }
  return Posterior(std::move(weights), whitener);
}

absl::StatusOr<Projection> DecodeProjection(const stored::Projection& from, Index inputs) {
  Projection projection;
  for (const stored::Projection::Block& block : from.blocks()) {
    Projection::Block& to = projection.blocks.emplace_back();
    to.inputs = {block.first_input(), block.center_size()};
    CURVEGP_RETURN_IF_ERROR(
        Require(to.inputs.size > 0 && to.inputs.first + to.inputs.size <= inputs, "block"));
    CURVEGP_ASSIGN_OR_RETURN(to.center, Decode(block.center(), kAnySize, "block center"));
    CURVEGP_ASSIGN_OR_RETURN(
        to.scale,
        Decode(block.scale(), block.has_weights() ? kAnySize : to.inputs.size, "block scale"));
    if (!block.has_weights()) continue;
    CURVEGP_ASSIGN_OR_RETURN(const Matrix weights, Decode(block.weights(), to.scale.size(),
                                                          to.inputs.size, "block weights"));
    to.weights = PackedMatrix(weights);
  }
  CURVEGP_RETURN_IF_ERROR(Require(projection.size() > 0, "projection"));
  return projection;
}

absl::StatusOr<IntegralMap> DecodeIntegral(const stored::IntegralMap& from, const Layout& layout) {
  CURVEGP_RETURN_IF_ERROR(Require(from.curve() < layout.axes().size() && from.half_range() > 0 &&
                                      std::isfinite(from.center() + from.half_range()),
                                  "integral"));
  IntegralMap::Definition to{from.curve(), from.center(), from.half_range(), {}, {}, {}};
  CURVEGP_ASSIGN_OR_RETURN(to.value_kernel, DecodeKernel(from.value_kernel()));
  CURVEGP_ASSIGN_OR_RETURN(to.value_root, Decode(from.value_root(), kAnySize, kAnySize, "root"));
  CURVEGP_RETURN_IF_ERROR(
      Require(to.value_root.rows() >= 2 && to.value_root.rows() <= kMostNodes, "nodes"));
  CURVEGP_ASSIGN_OR_RETURN(
      to.position_features,
      Decode(from.position_features(), layout.axes()[to.curve].size(), kAnySize, "positions"));
  return IntegralMap(std::move(to));
}

absl::StatusOr<IndexMap> DecodeIndex(const stored::IndexMap& from, const Layout& layout) {
  CURVEGP_ASSIGN_OR_RETURN(Projection scores, DecodeProjection(from.scores(), layout.size()));
  CURVEGP_ASSIGN_OR_RETURN(Vector beta, Decode(from.coefficients(), scores.size(), "coefficients"));
  CURVEGP_ASSIGN_OR_RETURN(Vector scales, Decode(from.prior_scales(), scores.size(), "scales"));
  CURVEGP_ASSIGN_OR_RETURN(Kernel kernel, DecodeKernel(from.link_kernel()));
  CURVEGP_ASSIGN_OR_RETURN(Posterior posterior, DecodePosterior(from.link_posterior()));
  CURVEGP_ASSIGN_OR_RETURN(Matrix indices, Decode(from.link_indices(), std::ssize(scores.blocks),
                                                  posterior.weights().size(), "indices"));
  return IndexMap{std::move(scores),
                  std::move(beta),
                  std::move(scales),
                  {std::move(kernel), Points(std::move(indices)), std::move(posterior)}};
}

absl::StatusOr<LengthMap> DecodeLength(const stored::LengthMap& from, const Layout& layout) {
  const Index curves = std::ssize(layout.axes());
  LengthMap map;
  CURVEGP_ASSIGN_OR_RETURN(map.value_scales, Decode(from.value_scales(), curves, "value scales"));
  CURVEGP_ASSIGN_OR_RETURN(
      map.projection, DecodeProjection(from.projection(), curves + layout.covariate_rows().size));
  return map;
}

absl::StatusOr<FeatureMap> DecodeMap(const stored::Term& term, const Layout& layout) {
  if (term.has_integral()) return DecodeIntegral(term.integral(), layout);
  if (term.has_index()) return DecodeIndex(term.index(), layout);
  if (term.has_length()) return DecodeLength(term.length(), layout);
  return DecodeProjection(term.projection(), layout.size());
}

absl::StatusOr<Preprocessor> DecodePreprocessor(const stored::Member& from, const Layout& layout) {
  CURVEGP_ASSIGN_OR_RETURN(Preprocessing steps, ParsePreprocessing(from.preprocessing()));
  const Index clipped = Clips(steps) ? layout.points() : 0;
  const Index centered = Centers(steps) ? layout.points() : 0;
  Preprocessor::Learned learned;
  CURVEGP_ASSIGN_OR_RETURN(learned.low, Decode(from.low(), clipped, "lower limits"));
  CURVEGP_ASSIGN_OR_RETURN(learned.high, Decode(from.high(), clipped, "upper limits"));
  CURVEGP_ASSIGN_OR_RETURN(learned.center, Decode(from.center(), centered, "center"));
  CURVEGP_ASSIGN_OR_RETURN(learned.factor, Decode(from.factor(), centered, "factor"));
  return Preprocessor(layout, std::move(steps), std::move(learned));
}

}  // namespace

absl::StatusOr<Member> Decode(const stored::Member& member, const Layout& layout) {
  CURVEGP_RETURN_IF_ERROR(Require(!member.terms().empty(), "terms"));
  CURVEGP_ASSIGN_OR_RETURN(Posterior posterior, DecodePosterior(member.posterior()));
  std::vector<Member::Term> terms;
  for (const stored::Term& term : member.terms()) {
    CURVEGP_ASSIGN_OR_RETURN(FeatureMap map, DecodeMap(term, layout));
    CURVEGP_ASSIGN_OR_RETURN(Kernel kernel, DecodeKernel(term.kernel()));
    const Index features = std::visit([](const auto& held) { return held.size(); }, map);
    CURVEGP_ASSIGN_OR_RETURN(
        Matrix training, Decode(term.training(), features, posterior.weights().size(), "features"));
    terms.push_back({std::move(map), std::move(kernel), Points(std::move(training))});
  }
  CURVEGP_ASSIGN_OR_RETURN(Preprocessor preprocessor, DecodePreprocessor(member, layout));
  return Member{member.family(),      std::move(preprocessor), std::move(terms),
                std::move(posterior), member.noise_variance(), member.weight()};
}

}  // namespace curvegp
