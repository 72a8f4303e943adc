// A model family is a feature map plus a kernel. To add one, write a file that defines its Family
// and list it in family.cc.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/evidence.h"
#include "curvegp/core/models/explanation.h"
#include "curvegp/core/models/member.h"
#include "curvegp/core/models/options.h"

namespace curvegp {

// What a family's hyperparameters are fitted to.
struct SearchProblem {
  const Layout& layout;
  // The inputs are preprocessed, with one sample per column, and the targets standardised.
  Matrix inputs;
  Vector targets;
  Noise noise;
  const FamilyOptions& options;
  // The user's kernel, or else the family's own.
  KernelExpression kernel;
  uint64_t seed;
  // The Prior::point of an earlier fit to the same inputs, to go on from.
  Vector start = {};
  Cancelled cancelled = {};
};

// A Gaussian process with nothing left to fit, before it is conditioned on the training rows.
struct Prior {
  struct Term {
    FeatureMap map;
    Kernel kernel;
  };

  std::vector<Term> terms;
  NoiseVariances noise;
  // Where the search ended; may be empty.
  Vector point = {};
};

struct Family {
  std::string_view name;
  std::string_view summary;
  // The kernel that it uses unless the user gives another.
  std::string_view kernel;
  absl::StatusOr<Prior> (*fit)(const SearchProblem& problem);
  // Adds what there is to draw, in standardised units. May be null.
  void (*explain)(const Layout& layout, const Member& member, MemberExplanation& out) = nullptr;
  // Subtracting the mean curve changes the model, so training tries it both ways.
  bool depends_on_centering = false;
};

std::span<const Family* const> Families();
absl::StatusOr<const Family*> FindFamily(std::string_view name);

// A term of the evidence, and the feature map that it becomes once its warp is fitted.
struct TrainableTerm {
  Term term;
  std::function<FeatureMap(const Vector& warp)> freeze;
};

// The one search behind every family: maximises the evidence for a sum of terms.
absl::StatusOr<Prior> FitTerms(std::vector<TrainableTerm> terms, const SearchProblem& problem);

// The search alone, for a family that fits more than once. It begins at `start` if that has the
// right size, and else at the parameters' own starts.
absl::StatusOr<Minimum> Maximize(const Evidence& evidence, const SearchProblem& problem,
                                 const Vector& start = {});

KernelExpression LinearKernel();

// The mean function as a kernel, which integrates its coefficients out; empty for a constant.
KernelExpression MeanKernel(const SearchProblem& problem);

// The mean function plus problem.kernel, on all features jointly.
Kernel JointKernel(const SearchProblem& problem);

}  // namespace curvegp
