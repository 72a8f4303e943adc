// Choosing rows: for cross-validation, and for work that a subset does as well.
#pragma once

#include <vector>

#include "curvegp/core/gp/noise.h"

namespace curvegp {

using RowList = std::vector<Index>;

// Both ascending.
struct Fold {
  RowList training;
  RowList test;
};

// Group i is tested in fold i mod `count`. With fewer groups than that, each is a fold.
std::vector<Fold> MakeFolds(const Groups& groups, Index count);

RowList AllRows(Index count);

// At most `limit` of `rows`, in order, spread over them without following any period that they
// have.
RowList Subsample(const RowList& rows, Index limit);

// The same, but keeping `groups` whole if they are small enough for many to fit.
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
