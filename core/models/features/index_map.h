// GP-IND's features. The model is y = g(u), with one index u_c = beta_c . scores_c for each block
// of scores (thesis 5.4, 5.20-5.21). Linearising the link g about the fitted beta,
//
//   y = [g(u) - sum_c g_c'(u) u_c] + sum_c g_c'(u) scores_c . beta_c,
//
// leaves a model that is linear in beta, so beta is integrated out rather than fixed.
#pragma once

#include "curvegp/core/gp/kernel.h"
#include "curvegp/core/gp/posterior.h"
#include "curvegp/core/models/features/projection.h"

namespace curvegp {

// The Gaussian-process posterior of g.
struct Link {
  Kernel kernel;
  Points indices;
  Posterior posterior;

  Marginals At(const Matrix& points) const;
};

struct IndexMap {
  Projection scores;
  // The beta that the link is linearised about.
  Vector coefficients;
  // The prior standard deviation of each entry of beta, up to a common factor.
  Vector prior_scales;
  Link link;

  Index size() const { return scores.size(); }
  Features Apply(const Layout&, const Matrix& inputs) const;
};

// The indices u_c, with a row per block of `scores` and a column per sample. `values` are the
// outputs of `scores`.
Matrix Indices(const Projection& scores, const Vector& coefficients, const Matrix& values);

// The features of the linearised model. Their values are g_c'(u) scores_c, their prior mean is the
// offset g(u) - sum_c g_c'(u) u_c, and their unexplained variance is the link's posterior variance.
Features Linearize(const Link& link, const Projection& scores, const Vector& coefficients,
                   Matrix values);

}  // namespace curvegp
