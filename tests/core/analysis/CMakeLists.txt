curvegp_test(analysis
  SOURCES
    evaluate_test.cc
    partial_test.cc
  PRIVATE curvegp::analysis curvegp::simulation curvegp::store)
