curvegp_library(curves
  SOURCES
    axis.cc
    basis.cc
    common_axis.cc
    layout.cc
    preprocessing.cc
    resample.cc
    sample.cc
    savitzky_golay.cc
    spread.cc
    units.cc
  PUBLIC curvegp::base
  PRIVATE absl::strings)
