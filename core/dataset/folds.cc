#include "curvegp/core/dataset/folds.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <unordered_map>

namespace curvegp {

std::vector<Fold> MakeFolds(const Groups& groups, Index count) {
  const std::vector<Index> labels = GroupLabels(groups);
  std::vector<Fold> folds(std::min(count, std::ssize(groups)));
  for (Index k = 0; k < std::ssize(folds); ++k) {
    for (Index row = 0; row < std::ssize(labels); ++row) {
      (labels[row] % count == k ? folds[k].test : folds[k].training).push_back(row);
    }
  }
  return folds;
}

RowList AllRows(Index count) {
  RowList rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

RowList Subsample(const RowList& rows, Index limit) {
  const Index count = std::ssize(rows);
  if (count <= limit) return rows;
  // One from each of `limit` equal runs, at a place that steps by the golden ratio.
  RowList kept;
  for (Index run = 0; run < limit; ++run) {
    const Index first = run * count / limit;
    const Index size = (run + 1) * count / limit - first;
    const double place = std::fmod(static_cast<double>(run) * std::numbers::phi, 1);
    kept.push_back(rows[first + static_cast<Index>(place * static_cast<double>(size))]);
  }
  return kept;
}

RowList SubsampleGroups(const Groups& groups, const RowList& rows, Index limit) {
  constexpr Index kManyGroups = 50;
  if (std::ssize(rows) <= limit) return rows;
  const Groups present = RestrictGroups(groups, rows);
  if (std::ssize(present) <= kManyGroups) return Subsample(rows, limit);
  const Index room = std::max(limit * std::ssize(present) / std::ssize(rows), kManyGroups);
  RowList kept;
  for (const Index group : Subsample(AllRows(std::ssize(present)), room)) {
    // A large group is thinned, or it would crowd out the rest.
    for (const Index place : Subsample(present[group], limit / kManyGroups))
      kept.push_back(rows[place]);
  }
  std::ranges::sort(kept);
  return Subsample(kept, limit);
}

RowList EvenlySpaced(Index count, Index limit) {
  if (count <= limit) return AllRows(count);
  RowList rows = AllRows(limit);
  for (Index& row : rows) row = row * (count - 1) / (limit - 1);
  return rows;
}

Groups GroupByLabel(const std::vector<Index>& labels) {
  Groups groups;
  std::unordered_map<Index, size_t> places;
  for (Index row = 0; row < std::ssize(labels); ++row) {
    const auto [place, fresh] = places.try_emplace(labels[row], groups.size());
    if (fresh) groups.emplace_back();
    groups[place->second].push_back(row);
  }
  return groups;
}

Groups RestrictGroups(const Groups& groups, const RowList& rows) {
  const std::vector<Index> labels = GroupLabels(groups);
  std::vector<Index> kept;
  for (const Index row : rows) kept.push_back(labels[row]);
  return GroupByLabel(kept);
}

std::vector<Index> GroupLabels(const Groups& groups) {
  size_t count = 0;
  for (const RowList& group : groups) count += group.size();
  std::vector<Index> labels(count);
  for (Index g = 0; g < std::ssize(groups); ++g) {
    for (const Index row : groups[g]) labels[row] = g;
  }
  return labels;
}

}  // namespace curvegp
