curvegp_test(arc
  SOURCES
    arc_length_test.cc
    clock_test.cc
    extras_test.cc
    speed_test.cc
  PRIVATE curvegp::arc)
