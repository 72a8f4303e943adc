// Two classes, by expectation propagation (EP; Rasmussen and Williams, section 3.6). A row's label
// is the sign of f + e, for a Gaussian process f and Gaussian noise e.
//
// EP stands in for each label with a site: a Gaussian observation of f that has a variance of its
// own. A site's cavity is then the row as predicted without itself, which every Solver gives. So
// this is a loop round that interface, and knows neither the kernel nor the solver.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/gp/solver.h"

namespace curvegp {

// The distribution of each row's f without its label, and the variance of e.
struct Cavities {
  Marginals latent;
  double noise_variance = 1;
};

struct PropagationOptions {
  // Whether to move the noise to what predicts held-out groups best. Only its ratio to the prior's
  // variance matters, so this fits the prior's amplitude.
  bool fit_noise = false;
  int most_sweeps = 12;
  // It stops once a sweep would change the sites by less than this share.
  double tolerance = 0.05;
};

struct Propagation {
  // Their row variance is the noise's, which they inflate.
  Observations sites;
  Posterior posterior;
  Cavities cavities;
  // Each row's f without its group, though the other rows' sites have seen that group.
  Marginals held_out;
};

// `labels` are 1 and -1. The first `cavities` need only be rough. All sites are updated at once,
// with damping.
absl::StatusOr<Propagation> Propagate(const Solver& solver, const Vector& labels,
                                      const Groups& groups, Cavities cavities,
                                      const PropagationOptions& options = {});

// How many standard deviations above zero each f + e lies.
Vector Margins(const Marginals& latent, double noise_variance);

// The negative log probability of the labels.
double ProbitLoss(const Vector& labels, const Vector& margins);

}  // namespace curvegp
