curvegp_test(curves
  SOURCES
    preprocessing_test.cc
    resample_test.cc
  PRIVATE curvegp::curves)
