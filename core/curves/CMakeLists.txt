curvegp_library(curves
  SOURCES
    sample.cc
    units.cc
  PUBLIC curvegp::base
  PRIVATE absl::strings)
