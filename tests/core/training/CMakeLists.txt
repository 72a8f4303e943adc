curvegp_test(training
  SOURCES
    classes_test.cc
    held_out_error_test.cc
    pipeline_test.cc
    responses_test.cc
    scale_test.cc
    student_t_test.cc
    train_test.cc
    trust_test.cc
    verdict_test.cc
  PRIVATE curvegp::analysis curvegp::simulation curvegp::store)
