curvegp_test(curves
  SOURCES
    completion_test.cc
    preprocessing_test.cc
    resample_test.cc
  PRIVATE curvegp::curves)
