#include "curvegp/core/curves/components.h"

#include <algorithm>

namespace curvegp {

Index CountComponents(const Vector& variances, Index wanted) {
  constexpr double kDefaultShare = 0.99;
  if (wanted > 0) return std::min(wanted, variances.size());
  Index count = 0;
  while (count < variances.size() &&
         variances.head(count).sum() < kDefaultShare * variances.sum()) {
    ++count;
  }
  return count;
}

}  // namespace curvegp
