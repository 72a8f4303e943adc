curvegp_library(process
  SOURCES
    drift.cc
    lag_derivatives.cc
    observation_table.cc
    open_parameters.cc
    quadrature.cc
    sigma_points.cc
    time_fit.cc
    time_kernel.cc
    time_likelihood.cc
    time_model.cc
    time_posterior.cc
  PUBLIC curvegp::gp
  PRIVATE Boost::headers)
