curvegp_test(simulation
  SOURCES simulation_test.cc
  PRIVATE curvegp::simulation)
