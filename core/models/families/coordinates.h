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

  // These add a block, and return the coordinates that it takes.
  //
  // The input rows as they are. A constant one becomes 0.
  Span AddRows(Span rows);
  // The coefficients of those rows in `basis`, which is orthonormal under `weights`.
  Span AddCoefficients(Span rows, const Matrix& basis, const VectorView& weights);
  // Their principal components.
  Span AddComponents(Span rows, const VectorView& weights, Index limit);

  // Sets how much coordinates count before any fitting: in proportion to their own spread times
  // `weights`, and together as much as each other curve.
  void NormalizeCurve(Span curve, const Vector& weights = {});

  // These add a parameter: the log relevance of a span, with this prior standard deviation,
  void AddSharedRelevance(Span span, double prior_stddev);
  // and the gamma that weighs each coordinate by its spread^gamma. Beyond the `trusted` widest,
  // they keep their proportions.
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

// With as many components as samples, whitening would make every sample equally far from every
// other, which the likelihood cannot tell from noise. So only this many are weighed freely.
Index TrustedComponents(const SearchProblem& problem);

// A block of basis coefficients for each curve, balanced, and finished. Takes `components` of them
// unless the options give another number.
Coordinates BasisCoordinates(const SearchProblem& problem, BasisKind basis, Index components);

// Fits a single term.
absl::StatusOr<Prior> FitCoordinates(const Coordinates& coordinates, Kernel kernel,
                                     const SearchProblem& problem, KernelPriors priors = {});

}  // namespace curvegp
