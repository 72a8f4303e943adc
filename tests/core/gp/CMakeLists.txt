curvegp_test(gp
  SOURCES
    kernel_expression_test.cc
    optimizer_test.cc
  PRIVATE curvegp::gp)
