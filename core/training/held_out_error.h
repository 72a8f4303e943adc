// How much held-out rows tell, when those of one group are not independent.
#pragma once

#include "curvegp/core/models/model_info.h"
#include "curvegp/core/training/task.h"

namespace curvegp {

// The number of independent samples that would tell as much as `residuals` do. It lies between the
// number of groups and that of rows, by how alike the residuals within a group are.
double EffectiveSize(const Vector& residuals, const Groups& groups);

// Of the mean of `losses`, which are squared errors, or 1 and 0 for wrong and right labels.
// `gains` is how much smaller each is than that of a model that ignores the curves.
ErrorRange RangeOfError(TargetKind kind, const Vector& losses, const Vector& gains,
                        const Groups& groups);

}  // namespace curvegp
