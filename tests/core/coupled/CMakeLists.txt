curvegp_test(coupled
  SOURCES
    kalman_test.cc
    kriging_test.cc
    patterns_test.cc
    site_prediction_test.cc
    trend_test.cc
  PRIVATE curvegp::coupled curvegp::simulation)
