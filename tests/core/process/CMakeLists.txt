curvegp_test(process
  SOURCES
    time_fit_test.cc
    time_kernel_test.cc
  PRIVATE curvegp::process)
