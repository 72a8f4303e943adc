curvegp_library(coupled
  SOURCES
    kriging.cc
  PUBLIC curvegp::process)
