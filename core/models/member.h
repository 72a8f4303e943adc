// A member of a model average: one Gaussian process, from a sample's column of inputs to its
// standardised target.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/preprocessing.h"
#include "curvegp/core/gp/kernel.h"
#include "curvegp/core/gp/posterior.h"
#include "curvegp/core/models/features/index_map.h"
#include "curvegp/core/models/features/integral_map.h"
#include "curvegp/core/models/features/length_map.h"
#include "curvegp/core/models/features/projection.h"

namespace curvegp {

// Every alternative provides size() and Apply(layout, preprocessed inputs).
using FeatureMap = std::variant<Projection, IntegralMap, IndexMap, LengthMap>;

Features Apply(const FeatureMap& map, const Layout& layout, const Matrix& preprocessed);

// Immutable once trained.
struct Member {
  // The prior covariance is a constant plus the sum of these.
  struct Term {
    FeatureMap map;
    Kernel kernel;
    // The features of the solver's basis: all training samples, or the inducing ones.
    Points training;
  };

  std::string family;
  Preprocessor preprocessor;
  std::vector<Term> terms;
  Posterior posterior;
  // The noise variance of one new measurement, on the standardised scale.
  double noise_variance;
  // The member's weight in the model average.
  double weight = 1;

  // The variance excludes noise.
  Marginals Predict(const Layout& layout, const Matrix& inputs) const;

  // The part that one term contributes, given that term's features.
  Marginals PredictTerm(const Term& term, const Matrix& features) const;
};

// The result of Member::Predict for each of `members`. Identical preprocessing is done only once.
std::vector<Marginals> PredictEach(std::span<const Member> members, const Layout& layout,
                                   const Matrix& inputs);

}  // namespace curvegp
