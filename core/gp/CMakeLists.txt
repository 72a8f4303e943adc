curvegp_library(gp
  SOURCES
    blas.cc
    cholesky.cc
    evidence.cc
    exact_solver.cc
    expression_values.cc
    gram.cc
    kernel.cc
    kernel_expression.cc
    low_rank_solver.cc
    noise.cc
    optimizer.cc
    packed_matrix.cc
    pairs.cc
    posterior.cc
    probit.cc
    relevance.cc
    simd.cc
  PUBLIC curvegp::base
  PRIVATE absl::strings hwy::hwy PkgConfig::nlopt TBB::tbb)
