// The one way in which a latent function is learned, for numbers, classes and a curve's scores, and
// for any number of rows:
//
//   screen recipes -> weigh rows -> cross-fit the finalists -> weigh them -> condition on all rows
//
// The caller prepares the Task beforehand, and has its Likelihood calibrate the result.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "curvegp/core/models/model_info.h"
#include "curvegp/core/training/likelihood.h"
#include "curvegp/core/training/screening.h"

namespace curvegp {

// A candidate that was cross-fitted.
struct Finalist {
  Candidate candidate;
  // From cross-fitting, or from the member itself for groups that its search never saw.
  OutOfFold out_of_fold;
  // The Likelihood::Loss of the cross-fitted predictions, which alone decides its weight.
  double loss = 0;
  double weight = 0;
  // Conditioned on all rows. Present if the weight is above 0.
  std::optional<Member> member = {};
};

struct Ensemble {
  // What it was fitted to, with the weights that the rows were given.
  Task task;
  // Heaviest first.
  std::vector<Finalist> finalists;
  // The candidates that were not cross-fitted, best first.
  std::vector<Candidate> screened_out;

  // Moves out those that have weight.
  std::vector<Member> TakeMembers();
  // Of all candidates, best first.
  std::vector<Recipe> Ranking() const;
  // `rmse` measures a finalist's predictions in the terms that the user knows.
  std::vector<CandidateInfo> Describe(const std::function<double(const OutOfFold&)>& rmse) const;
};

// A finalist that cannot be fitted is dropped, and only having none left is an error.
absl::StatusOr<Ensemble> FitEnsemble(Task task, const Likelihood& likelihood,
                                     const SearchSpace& space, const SearchBudget& budget,
                                     const TrainContext& context);

// TargetInfo::method, with the likelihood's own words for its loss and for what it calibrates.
std::string DescribeMethod(const Task& task, std::string_view loss, std::string_view calibrated);

}  // namespace curvegp
