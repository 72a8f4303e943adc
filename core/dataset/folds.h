// Choosing rows: for cross-validation, and for work that a subset does as well.
#pragma once

#include <concepts>
#include <functional>
#include <vector>

#include "curvegp/core/gp/noise.h"

namespace curvegp {

using RowList = std::vector<Index>;

// One round of cross-validation. Both lists ascend.
struct Fold {
  RowList training;
  RowList test;
};

// Group i is tested in fold i mod `count`. With fewer groups than that, each is a fold.
std::vector<Fold> MakeFolds(const Groups& groups, Index count);

RowList AllRows(Index count);

// Those of the rows 0 to `count` - 1 for which `keep` is true.
RowList RowsWhere(Index count, const std::predicate<Index> auto& keep) {
  RowList rows = AllRows(count);
  std::erase_if(rows, std::not_fn(keep));
  return rows;
}

// At most `limit` of `rows`, in order, spread over them without following any period that they
// have.
RowList Subsample(const RowList& rows, Index limit);

// Like Subsample, but keeping `groups` whole if they are small enough for many to fit.
RowList SubsampleGroups(const Groups& groups, const RowList& rows, Index limit);

// At most `limit` of the rows 0 to `count` - 1, evenly spaced from the first to the last.
RowList EvenlySpaced(Index count, Index limit);

// Rows with equal labels, in order of first appearance.
Groups GroupByLabel(const std::vector<Index>& labels);

// The groups among `rows` alone, which are numbered anew from 0.
Groups RestrictGroups(const Groups& groups, const RowList& rows);

// The group of each row.
std::vector<Index> GroupLabels(const Groups& groups);

}  // namespace curvegp
