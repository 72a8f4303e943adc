curvegp_library(training
  SOURCES
    band.cc
    binary_training.cc
    candidate.cc
    class_candidate.cc
    class_training.cc
    class_tree.cc
    curve_training.cc
    finalists.cc
    imputation_variance.cc
    number_training.cc
    plan.cc
    pooling.cc
    selection.cc
    suspects.cc
    target_training.cc
    train.cc
    weighing.cc
  PUBLIC curvegp::models
  PRIVATE TBB::tbb)
