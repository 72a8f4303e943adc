curvegp_test(store
  SOURCES
    model_file_test.cc
  PRIVATE curvegp::simulation curvegp::store curvegp::stored_model curvegp::training)
