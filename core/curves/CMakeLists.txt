curvegp_library(curves
  SOURCES
    axis.cc
    basis.cc
    clusters.cc
    common_axis.cc
    common_grid.cc
    completion.cc
    components.cc
    distribution.cc
    gappy_fit.cc
    layout.cc
    preprocessing.cc
    resample.cc
    sample.cc
    savitzky_golay.cc
    sparse_fit.cc
    spline_process.cc
    spread.cc
    sweep.cc
    units.cc
  PUBLIC curvegp::base
  PRIVATE absl::strings)
