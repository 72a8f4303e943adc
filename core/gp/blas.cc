#include "curvegp/core/gp/blas.h"

#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/status.h"

// cblas.h would clash with the BLAS declarations that Eigen makes.
extern "C" {
void openblas_set_num_threads(int threads);
char* openblas_get_corename();
}

namespace curvegp {

absl::Status PrepareBlas() {
  openblas_set_num_threads(1);

  // min(i, j) + 1 is the product of a triangle of ones and its transpose.
  constexpr Index kSize = 96;
  const Matrix ones = Matrix::Ones(kSize, kSize).triangularView<Eigen::Lower>();
  const absl::StatusOr<Cholesky> cholesky = Cholesky::Factor(Matrix::NullaryExpr(
      kSize, kSize, [](Index i, Index j) { return static_cast<double>(std::min(i, j) + 1); }));
  if (cholesky.ok() && cholesky->Lower().isApprox(ones)) return absl::OkStatus();
  return Error(absl::StatusCode::kInternal,
               "OpenBLAS's {} kernel computes wrong results on this processor. Set "
               "OPENBLAS_CORETYPE to an older one, such as Haswell.",
               BlasKernelName());
}

std::string BlasKernelName() { return openblas_get_corename(); }

}  // namespace curvegp
