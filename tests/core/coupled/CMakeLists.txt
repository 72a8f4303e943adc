curvegp_test(coupled
  SOURCES
    kriging_test.cc
  PRIVATE curvegp::coupled)
