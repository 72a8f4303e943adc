curvegp_test(formats
  SOURCES
    table_test.cc
    units_test.cc
    writer_test.cc
  PRIVATE curvegp::formats)
