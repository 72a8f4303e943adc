pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET GLOBAL nlopt)

curvegp_library(gp
  SOURCES
    blas.cc
    cholesky.cc
    kernel_expression.cc
    optimizer.cc
  PUBLIC curvegp::base
  PRIVATE absl::strings PkgConfig::nlopt TBB::tbb)
