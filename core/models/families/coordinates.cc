#include "curvegp/core/models/families/coordinates.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// A coefficient whose spread is this much smaller than the others' is rounding error, and is not
// scaled up to unit variance.
constexpr double kRounding = 1e-9;
constexpr double kCovariateBase = 0.3;
constexpr double kCovariatePriorStddev = 2;
constexpr Index kRowsPerCovariate = 10;
constexpr double kCurvePriorStddev = 1;
// The parameter is gamma - 1, for coordinates weighted by spread^gamma. At -1 the coordinates are
// whitened, and at 0 distances are those between the curves themselves.
constexpr Parameter kVarianceExponent = {
    .start = -0.2, .lower = -1.2, .upper = 1, .prior_stddev = 0.5};

}  // namespace

Span Coordinates::AddRows(Span rows) { return Add(rows, std::nullopt); }

Span Coordinates::AddCoefficients(Span rows, const Matrix& basis, const VectorView& weights) {
  return Add(rows, PackedMatrix(basis.transpose() * weights.asDiagonal()));
}

Span Coordinates::AddComponents(Span rows, const VectorView& weights, Index limit) {
  const Spread spread = SpreadOfRows(Rows(inputs_, rows));
  const Vector varies = spread.stddev.cwiseSign();
  const Matrix centered = varies.asDiagonal() * (Rows(inputs_, rows).colwise() - spread.mean);
  return AddCoefficients(rows, PrincipalComponents(centered, weights, limit), weights);
}

Span Coordinates::Add(Span rows, std::optional<PackedMatrix> weights) {
  const Spread inputs = SpreadOfRows(Rows(inputs_, rows));
  Spread outputs = inputs;
  if (weights) {
    outputs = SpreadOfRows(*weights * Rows(inputs_, rows));
    const double rounding = kRounding * outputs.stddev.norm();
    outputs.stddev = (outputs.stddev.array() > rounding).select(outputs.stddev, 0);
  }
  projection_.blocks.push_back({rows, inputs.mean, std::move(weights), outputs.InverseStddev()});

  const Span added{size(), outputs.stddev.size()};
  stddev_.conservativeResize(added.first + added.size);
  base_.conservativeResize(size());
  Rows(stddev_, added) = outputs.stddev;
  Rows(base_, added) = kCovariateBase * outputs.stddev.cwiseSign();
  return added;
}

void Coordinates::NormalizeCurve(Span curve, const Vector& weights) {
  // A curve that never varies has no components.
  if (curve.size == 0) return;
  Vector base = Rows(stddev_, curve);
  if (weights.size() > 0) base.array() *= weights.array();
  Rows(base_, curve) = base.stableNormalized();
  curves_.push_back(curve);
}

void Coordinates::AddSharedRelevance(Span span, double prior_stddev) {
  controls_.push_back({{.start = 0, .lower = -8, .upper = 8, .prior_stddev = prior_stddev},
                       span.first,
                       Vector::Ones(span.size)});
}

void Coordinates::AddVarianceExponent(Index trusted) {
  if (base_.isZero(0)) return;
  const double share = static_cast<double>(trusted) / static_cast<double>(size());
  const double floor = std::max(Quantile(base_, 1 - share), kRounding);
  controls_.push_back({kVarianceExponent, 0, base_.cwiseMax(floor).array().log()});
}

void Coordinates::AddCovariatesAndCurveRelevances(Span covariates) {
  if (curves_.size() > 1) {
    for (const Span& curve : curves_) AddSharedRelevance(curve, kCurvePriorStddev);
  }
  if (covariates.size == 0) return;
  const Span added = AddRows(covariates);
  // With few rows for each, some covariates would fit the noise by chance. Their relevances are
  // then held together, and most of the prior's variance goes to one that they share.
  const double own_share =
      static_cast<double>(inputs_.cols()) / static_cast<double>(kRowsPerCovariate * added.size);
  if (own_share < 1) AddSharedRelevance(added, kCovariatePriorStddev * std::sqrt(1 - own_share));
  for (Index i = 0; i < added.size; ++i) {
    AddSharedRelevance({added.first + i, 1},
                       kCovariatePriorStddev * std::sqrt(std::min(own_share, 1.0)));
  }
}

std::shared_ptr<const Relevance> Coordinates::MakeRelevance() const {
  return std::make_shared<const Relevance>(base_, controls_);
}

absl::Status Coordinates::CheckVaries() const {
  if (base_.isZero(0)) return InvalidArgument("the preprocessed curves are all the same");
  return absl::OkStatus();
}

TrainableTerm Coordinates::Term(Kernel kernel, KernelPriors priors) const {
  const std::shared_ptr<const Relevance> relevance = MakeRelevance();
  return TrainableTerm{{Values(), relevance, std::move(kernel), priors},
                       [relevance, projection = projection_](const Vector& warp) {
                         return projection.Scaled(relevance->Scales(warp));
                       }};
}

Index TrustedComponents(const SearchProblem& problem) { return problem.targets.size() / 3; }

Coordinates BasisCoordinates(const SearchProblem& problem, BasisKind basis, Index components) {
  if (problem.options.components > 0) components = problem.options.components;
  Coordinates coordinates(problem.inputs);
  for (size_t c = 0; c < problem.layout.axes().size(); ++c) {
    const Axis& axis = problem.layout.axes()[c];
    const Span rows = problem.layout.curve_rows(c);
    const auto fixed = basis == BasisKind::kCosine ? CosineBasis : BSplineBasis;
    coordinates.NormalizeCurve(
        basis == BasisKind::kPrincipalComponents
            ? coordinates.AddComponents(rows, axis.weights(), components)
            : coordinates.AddCoefficients(rows, fixed(axis, components), axis.weights()));
  }
  coordinates.AddVarianceExponent(TrustedComponents(problem));
  coordinates.AddCovariatesAndCurveRelevances(problem.layout.covariate_rows());
  return coordinates;
}

absl::StatusOr<Prior> FitCoordinates(const Coordinates& coordinates, Kernel kernel,
                                     const SearchProblem& problem, KernelPriors priors) {
  CURVEGP_RETURN_IF_ERROR(coordinates.CheckVaries());
  return FitTerms({coordinates.Term(std::move(kernel), priors)}, problem);
}

}  // namespace curvegp
