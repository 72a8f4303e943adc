curvegp_test(gp
  SOURCES
    kernel_expression_test.cc
    kernel_test.cc
    optimizer_test.cc
    posterior_test.cc
  PRIVATE curvegp::gp)
