curvegp_test(wire
  SOURCES inference_test.cc predict_test.cc
  PRIVATE curvegp::inference curvegp::served_models)
