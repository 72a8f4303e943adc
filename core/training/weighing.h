// How much each candidate counts in the average.
//
// The marginal likelihood judges best when rows are independent. With repeated scans it mostly
// rewards telling the scans of one specimen apart, so the error on held-out groups takes over:
//
//   log weight = -s NLL / (0.1 rows) - (1 - s) 5 log(mean absolute error),   s = groups / rows.
//
// With an effect per group s is 0, as the likelihood then favours a fit that swallows the signal.
// Both are tempered, because averaging near-equals beats betting on the winner.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/training/candidate.h"

namespace curvegp {

// Sorts them best first, and sets their weights. Light ones are dropped, as each costs time at
// prediction.
void Weigh(const Task& task, std::vector<Candidate>& candidates);

// The mean absolute error, to which rows in doubt add nothing. Always positive.
double HeldOutError(const Task& task, const Marginals& held_out);

// One sentence for the user.
std::string DescribeWeighing(const Task& task);

Marginals AverageHeldOut(const std::vector<Candidate>& candidates);

}  // namespace curvegp
