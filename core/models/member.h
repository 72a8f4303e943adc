// One Gaussian process, from a sample's column of numbers to its standardised target.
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

// Each has size() and Apply(layout, preprocessed inputs).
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
  // Of one new measurement.
  double noise_variance;
  // Its share of the average.
  double weight = 1;

  // The variance excludes noise.
  Marginals Predict(const Layout& layout, const Matrix& inputs) const;

  // The part that one term contributes, given that term's features.
  Marginals PredictTerm(const Term& term, const Matrix& features) const;
};

// What Predict gives for each. Members that preprocess alike do so only once.
std::vector<Marginals> PredictEach(std::span<const Member> members, const Layout& layout,
                                   const Matrix& inputs);

}  // namespace curvegp
