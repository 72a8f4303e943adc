curvegp_test(dataset
  SOURCES
    groups_test.cc
  PRIVATE curvegp::dataset)
