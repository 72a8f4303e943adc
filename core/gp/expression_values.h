// A kernel expression on pairs of points, and its derivatives. Every hyperparameter must be set.
#pragma once

#include "curvegp/core/gp/kernel_expression.h"
#include "curvegp/core/gp/pairs.h"

namespace curvegp {

Array Evaluate(const KernelExpression& expression, Pairs& pairs);
// The same, added to `sum`.
void AddValues(const KernelExpression& expression, Pairs& pairs, Matrix& sum);

// k(x, x).
double EvaluateOnDiagonal(const KernelExpression& expression, double squared_norm);

// Differentiates sum_ij weights_ij k(a_i, b_j). Adds the derivatives with respect to the logarithms
// of the hyperparameters to `gradient`, in the order they are written, and returns the adjoint of
// the pairs if `moving` says that the points have a gradient too.
Pairs::Adjoint Pullback(const KernelExpression& expression, Pairs& pairs, const Array& weights,
                        bool moving, Eigen::Ref<Vector> gradient);

Index HyperparameterCount(const KernelExpression& expression);

}  // namespace curvegp
