curvegp_library(curves
  SOURCES
    sample.cc
  PUBLIC curvegp::base)
