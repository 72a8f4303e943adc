// Learning views from training curves. Their limits come from rows that the components were not
// fitted to, whole groups at a time.
#pragma once

#include <map>
#include <vector>

#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/models/verdict/view.h"

namespace curvegp {

// Novelty::score of held-out rows, by row of the training set. Each view that is fitted raises it.
using RowScores = std::map<Index, double>;

// Keeps only the rows of `later`, since a score that lacks a view would be too low.
void RaiseScores(RowScores later, RowScores& scores);

// The curves as they are, which gives every answer its `t2` and `q`. `rows` of `set` must come from
// two groups or more.
View FitRawView(const TrainingSet& set, const RowList& rows, RowScores& scores);

// Models read shapes and derivatives, where a fault can be large that hardly moves the raw curve.
// These views show them. They are learned from the nearly whole curves among `rows`, and there are
// none if those are under eight.
std::vector<View> FitShapeViews(const TrainingSet& set, const RowList& rows, RowScores& scores);

// Likewise, but with a center and limits for each class. `by_class` holds indices into `rows`.
std::vector<View> FitClassViews(const TrainingSet& set, const RowList& rows, const Groups& by_class,
                                RowScores& scores);

}  // namespace curvegp
