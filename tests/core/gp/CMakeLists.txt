curvegp_test(gp
  SOURCES
    kernel_expression_test.cc
    kernel_test.cc
    matrices_test.cc
    optimizer_test.cc
    probit_test.cc
    simd_test.cc
    solver_test.cc
  PRIVATE curvegp::gp hwy::hwy)
