// Derivatives of stationary kernels with respect to the lag, exact at every order.
#pragma once

#include <span>

#include "curvegp/core/process/time_kernel.h"

namespace curvegp {

// Column n is the n-th derivative of the product of `factors`, each with a variance of one, for
// n = 0 to `order`.
Eigen::ArrayXXd LagDerivatives(std::span<const KernelFactor> factors, const ArrayX& lags, int order,
                               TimeKernel::Branch branch);

// n (n - 1) ... (n - k + 1).
double FallingFactorial(int n, int k);
double Binomial(int n, int k);

}  // namespace curvegp
