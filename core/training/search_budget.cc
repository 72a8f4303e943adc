#include "curvegp/core/training/search_budget.h"

#include <algorithm>

#include "curvegp/core/curves/completion.h"

namespace curvegp {
namespace {

// A search's time grows with the cube of its rows. The first number ranks recipes well, and the
// second settles the hyperparameters of the best.
constexpr Index kScreeningRows = 300;
constexpr Index kSearchRows = 600;
// Screening and cross-fitting condition dozens of times, so they do it exactly on fewer rows than
// the members do.
constexpr Index kRepeatedExactRows = 1000;
// The quartiles of fewer curves are too rough to say what a spike is.
constexpr Index kClippingRows = 100;
constexpr Index kFinalists = 5;
// An exact member's size and prediction time grow with the square of the rows. A model holds as
// many members as have this many entries between them, and at least two.
constexpr Index kMemberEntries = 8'000'000;
// Work that is repeated for each row gets fewer repeats once they would exceed this in all.
constexpr Index kRowPasses = 40'000;
constexpr Index kFirstRank = 750;

}  // namespace

SearchBudget::SearchBudget(Index rows, SolverKind solver)
    : screening_search_rows(kScreeningRows),
      screening_rows(kRepeatedExactRows),
      search_rows(kSearchRows),
      // They are slow to fit, and pay only where rows are too few to learn that effects add up.
      additive_families(rows <= kScreeningRows),
      clipping(rows >= kClippingRows),
      members(std::max<Index>(kMemberEntries / (rows * rows), 2)),
      finalists(std::clamp<Index>(kRowPasses / rows, 1, std::min(members + 1, kFinalists))),
      imputation_pairs(std::clamp<Index>(kRowPasses / rows, 4, Completion::kPairs)),
      one_versus_rest_classes(2 * kMemberEntries / (rows * rows)) {
  if (rows > kRepeatedExactRows) cross_fit_rank = kFirstRank / 2;
  if (solver == SolverKind::kAutomatic ? rows > kMostRowsForExact
                                       : solver == SolverKind::kLowRank) {
    member_rank = kFirstRank;
  }
}

SearchBudget SearchBudget::WithFinalists(Index most) const {
  SearchBudget smaller = *this;
  smaller.finalists = std::min(finalists, most);
  return smaller;
}

}  // namespace curvegp
