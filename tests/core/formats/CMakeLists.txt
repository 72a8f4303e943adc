curvegp_test(formats
  SOURCES
    class_labels_test.cc
    impedance_test.cc
    jcamp_test.cc
    layout_test.cc
    line_reader_test.cc
    reader_test.cc
    references_test.cc
    table_test.cc
    units_test.cc
    writer_test.cc
  PRIVATE curvegp::formats)
