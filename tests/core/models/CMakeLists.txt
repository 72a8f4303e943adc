curvegp_test(models
  SOURCES
    classes_test.cc
    every_family_test.cc
    explain_test.cc
    fgam_test.cc
    partial_test.cc
    responses_test.cc
    scale_test.cc
    train_test.cc
    trust_test.cc
  PRIVATE curvegp::analysis curvegp::simulation curvegp::store)
