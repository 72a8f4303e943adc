curvegp_library(arc
  SOURCES
    arc_length.cc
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
    slope_process.cc
  PUBLIC curvegp::process
  PRIVATE Boost::headers hwy::hwy)
