curvegp_library(dataset
  SOURCES
    curve_table.cc
    folds.cc
    repeats.cc
    spanning_tree.cc
    target_columns.cc
    target_transform.cc
    training_set.cc
    wild_rows.cc
  PUBLIC curvegp::curves curvegp::gp
  PRIVATE absl::strings TBB::tbb)
