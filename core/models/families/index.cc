// GP-IND: a link function of integral X(t) beta(t) dt (thesis 5.2). Fitting alternates between the
// link, given beta, and a Bayesian linear fit of beta, given the linearised link (index_map.h).
#include <algorithm>
#include <cmath>

#include "curvegp/core/gp/solver.h"
#include "curvegp/core/models/families/coordinates.h"
#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

constexpr Index kComponents = 60;
constexpr int kMostRounds = 8;
// In nats.
constexpr double kSmallestGain = 0.5;
// Indices have unit size. A rougher link turns into a staircase through the training targets.
constexpr double kShortestLink = 0.5;
constexpr Index kCurvatureComponents = 8;
constexpr Index kProfilePoints = 61;

absl::StatusOr<Posterior> PosteriorOf(const Kernel& kernel, const Matrix& features,
                                      const Vector& targets, const Noise& noise,
                                      const NoiseVariances& variances) {
  CURVEGP_ASSIGN_OR_RETURN(
      Conditioned conditioned,
      ExactSolver({kernel}, {{features}})->Condition({targets, noise, variances}, {}));
  return std::move(conditioned.posterior);
}

class IndexFitter {
 public:
  // A linear fit of beta.
  struct Step {
    Minimum minimum;
    Kernel kernel;
    NoiseVariances noise;
    Vector prior_scales;
    // The posterior mean.
    Vector beta;
  };

  struct Round {
    Vector about;
    Link link;
    Vector link_point;
    Step step;
  };

  IndexFitter(const SearchProblem& problem, const Coordinates& coordinates)
      : problem_(problem),
        scores_(coordinates.projection()),
        values_(coordinates.Values()),
        relevance_(coordinates.MakeRelevance()) {}

  absl::StatusOr<Prior> Fit() const {
    CURVEGP_ASSIGN_OR_RETURN(const Step linear,
                             FitBeta(values_, problem_.targets, Vector::Ones(values_.rows()), {}));
    CURVEGP_ASSIGN_OR_RETURN(Round best, Advance(linear.beta, linear, {}));
    const auto adopt = [&](absl::StatusOr<Round> round, double gain) {
      const bool better = round.ok() && round->step.minimum.value < best.step.minimum.value - gain;
      if (better) best = *std::move(round);
      return better;
    };
    adopt(Advance(CurvatureDirection(), linear, {}), 0);
    for (int round = 1; round < kMostRounds; ++round) {
      if (!adopt(Advance(best.step.beta, best.step, best.link_point), kSmallestGain)) break;
    }
    IndexMap map{scores_, best.about, best.step.prior_scales, std::move(best.link)};
    return Prior{{{std::move(map), best.step.kernel}}, best.step.noise};
  }

 private:
  absl::StatusOr<Round> Advance(Vector beta, const Step& last, const Vector& link_start) const {
    const double size = std::sqrt(Indices(scores_, beta, values_).colwise().squaredNorm().mean());
    if (size > 0) beta /= size;
    const Matrix indices = Indices(scores_, beta, values_);

    const Kernel kernel = problem_.options.additive_link
                              ? Kernel{.joint = MeanKernel(problem_), .additive = problem_.kernel}
                              : JointKernel(problem_);
    KernelPriors priors;
    priors.lengthscale.lower = std::log(kShortestLink);
    const Evidence evidence({{indices, nullptr, kernel, priors}}, problem_.targets, problem_.noise);
    CURVEGP_ASSIGN_OR_RETURN(const Minimum minimum, Maximize(evidence, problem_, link_start));
    const Evidence::Setting setting = evidence.At(minimum.point);
    CURVEGP_ASSIGN_OR_RETURN(Posterior posterior,
                             PosteriorOf(setting.terms[0].kernel, indices, problem_.targets,
                                         problem_.noise, setting.noise));
    Link link{setting.terms[0].kernel, Points(indices), std::move(posterior)};

    const Features tangent = Linearize(link, scores_, beta, values_);
    CURVEGP_ASSIGN_OR_RETURN(Step step, FitBeta(tangent.values, problem_.targets - tangent.mean,
                                                Sparsity(last), last.minimum.point));
    return Round{std::move(beta), std::move(link), minimum.point, std::move(step)};
  }

  absl::StatusOr<Step> FitBeta(const Matrix& features, const Vector& targets,
                               const Vector& sparsity, const Vector& start) const {
    const Evidence evidence(
        {{sparsity.asDiagonal() * features, relevance_, {.joint = LinearKernel()}}}, targets,
        problem_.noise);
    CURVEGP_ASSIGN_OR_RETURN(Minimum minimum, Maximize(evidence, problem_, start));
    const Evidence::Setting setting = evidence.At(minimum.point);
    const Kernel& kernel = setting.terms[0].kernel;
    const Vector scales = sparsity.cwiseProduct(relevance_->Scales(setting.terms[0].warp));
    const Matrix scaled = scales.asDiagonal() * features;
    CURVEGP_ASSIGN_OR_RETURN(const Posterior posterior,
                             PosteriorOf(kernel, scaled, targets, problem_.noise, setting.noise));
    const Vector beta =
        *kernel.joint[0][0].variance * scales.cwiseProduct(scaled * posterior.weights());
    return Step{std::move(minimum), kernel, setting.noise, scales, beta};
  }

  // A Laplace prior is a Gaussian whose variance is in proportion to |beta|, iterated.
  Vector Sparsity(const Step& last) const {
    if (problem_.options.coefficient_prior == CoefficientPrior::kGaussian) {
      return Vector::Ones(last.beta.size());
    }
    const Index controls = std::ssize(relevance_->Parameters());
    const Vector widths = relevance_->Scales(last.minimum.point.head(controls));
    const Vector sizes = (widths.array() > 0).select(last.beta.cwiseAbs().cwiseQuotient(widths), 0);
    return (sizes / std::max(sizes.mean(), 1e-300)).cwiseSqrt();
  }

  // A linear fit sees nothing of an even link, such as a square. The direction in which the target
  // curves most does.
  Vector CurvatureDirection() const {
    std::vector<Index> leading;
    for (size_t block = 0; block < scores_.blocks.size(); ++block) {
      const Span outputs = scores_.Outputs(block);
      for (Index k = 0; k < std::min(outputs.size, kCurvatureComponents); ++k) {
        leading.push_back(outputs.first + k);
      }
    }
    // Shrunk by their prior scales, so that components of mere noise do not win by chance.
    const Vector shrink = relevance_->Scales(Starts(relevance_->Parameters()))(leading).cwiseSqrt();
    const Matrix scores = shrink.asDiagonal() * values_(leading, Eigen::indexing::all);
    const Vector centered = problem_.targets.array() - problem_.targets.mean();
    const Matrix hessian = scores * centered.asDiagonal() * scores.transpose();
    const Matrix directions = LeadingEigenpairs(hessian * hessian, 1, 0).vectors;
    Vector beta = Vector::Zero(values_.rows());
    if (directions.cols() > 0) beta(leading) = directions.col(0);
    return beta;
  }

  const SearchProblem& problem_;
  const Projection scores_;
  const Matrix values_;
  const std::shared_ptr<const Relevance> relevance_;
};

absl::StatusOr<Prior> Fit(const SearchProblem& problem) {
  const Coordinates coordinates = BasisCoordinates(problem, problem.options.basis, kComponents);
  CURVEGP_RETURN_IF_ERROR(coordinates.CheckVaries());
  return IndexFitter(problem, coordinates).Fit();
}

// beta(t) is the response of the index to a unit mass at t.
Profile Coefficient(const Axis& axis, const Member& member, const IndexMap& map, size_t block) {
  const Projection::Block& scores = map.scores.blocks[block];
  const Span outputs = map.scores.Outputs(block);
  Matrix features = Matrix::Zero(map.size(), axis.size());
  Rows(features, outputs) =
      Rows(map.prior_scales, outputs).cwiseProduct(scores.scale).asDiagonal() *
      scores.weights->Dense() * axis.weights().cwiseInverse().asDiagonal();
  const Marginals beta = member.PredictTerm(member.terms.front(), features);
  return {.kind = Profile::Kind::kCoefficient,
          .curve = axis.name(),
          .x = ToStdVector(AsVector(axis.definition().used.positions())),
          .mean = ToStdVector(beta.mean),
          .stddev = ToStdVector(beta.variance.cwiseSqrt())};
}

// Along one index, with the others at their mean.
Profile LinkAlong(const Axis& axis, const Link& link, Index index) {
  const auto seen = link.indices.coordinates().row(index);
  const Vector u = Vector::LinSpaced(kProfilePoints, seen.minCoeff(), seen.maxCoeff());
  Matrix queries = Matrix::Zero(link.indices.dimension(), u.size());
  queries.row(index) = u;
  const Marginals g = link.At(queries);
  return {.kind = Profile::Kind::kLink,
          .curve = axis.name(),
          .x = ToStdVector(u),
          .mean = ToStdVector(g.mean),
          .stddev = ToStdVector(g.variance.cwiseSqrt())};
}

void Explain(const Layout& layout, const Member& member, MemberExplanation& out) {
  const auto* map = std::get_if<IndexMap>(&member.terms.front().map);
  if (map == nullptr) return;
  for (size_t c = 0; c < std::min(layout.axes().size(), map->scores.blocks.size()); ++c) {
    const Axis& axis = layout.axes()[c];
    const Projection::Block& block = map->scores.blocks[c];
    if (!block.weights || block.inputs.size != axis.size()) continue;
    out.profiles.push_back(Coefficient(axis, member, *map, c));
    out.profiles.push_back(LinkAlong(axis, map->link, static_cast<Index>(c)));
  }
}

}  // namespace

extern const Family kIndexFamily = {
    .name = "ind",
    .summary = "GP-IND: a link function of the curve's integral against beta(t)",
    .kernel = "se",
    .fit = Fit,
    .explain = Explain};

}  // namespace curvegp
