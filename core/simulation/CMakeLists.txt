curvegp_library(simulation
  SOURCES
    battery.cc
    nir.cc
    weather.cc
  PUBLIC curvegp::curves)
