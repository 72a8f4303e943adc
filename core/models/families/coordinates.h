// The linear features that most families start from, and the ways to weigh them.
#pragma once

#include <optional>
#include <vector>

#include "curvegp/core/gp/relevance.h"
#include "curvegp/core/models/families/family.h"

namespace curvegp {

// Coordinates of the training samples, each scaled to unit variance, built up block by block.
class Coordinates {
 public:
  // Keeps a reference to `inputs`.
  explicit Coordinates(const Matrix& inputs) : inputs_(inputs) {}

  // The next three methods each append a block of coordinates, and return its span.
  //
  // Adds the input `rows` without projecting them. A constant row becomes 0.
  Span AddRows(Span rows);
  // Adds the coefficients of the input `rows` in `basis`, which is orthonormal under `weights`.
  Span AddCoefficients(Span rows, const Matrix& basis, const VectorView& weights);
  // Adds up to `limit` principal component scores of the input `rows`.
  Span AddComponents(Span rows, const VectorView& weights, Index limit);

  // Sets the relevances of one curve's coordinates before any fitting. Each is proportional to the
  // coordinate's own spread times `weights`, and together they count as much as any other curve's.
  void NormalizeCurve(Span curve, const Vector& weights = {});

  // Adds a hyperparameter: one log relevance that all coordinates of `span` share.
  void AddSharedRelevance(Span span, double prior_stddev);
  // Adds a hyperparameter: the exponent gamma that weights each coordinate by its spread^gamma. It
  // separates only the `trusted` coordinates of largest spread; the rest keep their proportions.
  void AddVarianceExponent(Index trusted);

  // Adds the covariates as a block, if there are any, and a relevance for each. With several
  // curves, adds one for each curve too.
  void AddCovariatesAndCurveRelevances(Span covariates);

  Index size() const { return stddev_.size(); }
  const Projection& projection() const { return projection_; }
  Matrix Values() const { return projection_.Project(inputs_); }
  std::shared_ptr<const Relevance> MakeRelevance() const;

  // InvalidArgument if no coordinate varies.
  absl::Status CheckVaries() const;
  TrainableTerm Term(Kernel kernel, KernelPriors priors = {}) const;

 private:
  Span Add(Span rows, std::optional<PackedMatrix> weights);

  const Matrix& inputs_;
  Projection projection_;
  Vector stddev_;
  Vector base_;
  std::vector<Span> curves_;
  std::vector<Relevance::Control> controls_;
};

// The number of components that the variance exponent may reweight. With as many components as
// samples, whitening would make every sample equally far from every other, which the likelihood
// cannot tell from noise.
Index TrustedComponents(const SearchProblem& problem);

// Coordinates that are ready to fit: a normalised block of basis coefficients for each curve, the
// variance exponent, and the covariates. Each curve gets `components` coefficients unless the
// options give another number.
Coordinates BasisCoordinates(const SearchProblem& problem, BasisKind basis, Index components);

// Fits the hyperparameters of a prior whose only term is `kernel` on `coordinates`.
absl::StatusOr<Prior> FitCoordinates(const Coordinates& coordinates, Kernel kernel,
                                     const SearchProblem& problem, KernelPriors priors = {});

}  // namespace curvegp
