curvegp_test(models
  SOURCES
    every_family_test.cc
    explain_test.cc
    fgam_test.cc
    sweep_check_test.cc
    view_test.cc
  PRIVATE curvegp::simulation curvegp::store curvegp::training)
