#include "curvegp/core/symmetric_eigen.h"

#include <algorithm>
#include <vector>

#include "lapack.h"

namespace curvegp {

Eigenpairs LeadingEigenpairs(Matrix symmetric, Index limit, double cutoff) {
  const int size = static_cast<int>(symmetric.rows());
  Vector ascending(size);
  const int work_size = 1 + 64 * size + 2 * size * size;
  const int index_size = 3 + 5 * size;
  Vector work(work_size);
  std::vector<int> indices(index_size);
  int failure = 0;
  LAPACK_dsyevd("V", "L", &size, symmetric.data(), &size, ascending.data(), work.data(), &work_size,
                indices.data(), &index_size, &failure);

  const double floor = std::max(0.0, cutoff * ascending[size - 1]);
  const Index count = failure != 0 ? 0 : std::min(limit, (ascending.array() > floor).count());
  Eigenpairs pairs{ascending.tail(count).reverse(), symmetric.rightCols(count).rowwise().reverse()};
  for (auto vector : pairs.vectors.colwise()) {
    if (vector.maxCoeff() < -vector.minCoeff()) vector = -vector;
  }
  return pairs;
}

}  // namespace curvegp
