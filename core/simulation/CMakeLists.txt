curvegp_library(simulation
  SOURCES
    battery.cc
    nir.cc
  PUBLIC curvegp::curves)
