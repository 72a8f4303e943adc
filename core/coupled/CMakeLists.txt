curvegp_library(coupled
  SOURCES
    anomalies.cc
    autoregression.cc
    derivative_components.cc
    dynamics.cc
    extrapolation.cc
    globe.cc
    kalman.cc
    kriged_derivative.cc
    kriging.cc
    network.cc
    patterns.cc
    series_reader.cc
    site_field.cc
    site_kriging.cc
    site_prediction.cc
    site_prior.cc
    site_validation.cc
    trend.cc
  PUBLIC curvegp::curves curvegp::process
  PRIVATE absl::strings Boost::headers TBB::tbb)
