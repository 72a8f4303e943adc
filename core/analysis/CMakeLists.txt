curvegp_library(analysis
  SOURCES
    check.cc
    components.cc
    estimate_scorer.cc
    evaluate.cc
    label_scorer.cc
    ranking.cc
    suggestion.cc
  PUBLIC curvegp::training
  PRIVATE absl::strings)
