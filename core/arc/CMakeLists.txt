curvegp_library(arc
  SOURCES
    arc_length.cc
    clock.cc
    clock_fit.cc
    density.cc
    exact_speed.cc
    inverse.cc
    laplace_sums.cc
    length_distribution.cc
    moments.cc
    nakagami_speed.cc
    panel.cc
    panel_grid.cc
    polyline.cc
    query_check.cc
    refinement.cc
    segmentation.cc
    slope_process.cc
    track_filter.cc
  PUBLIC curvegp::process
  PRIVATE Boost::headers hwy::hwy)
