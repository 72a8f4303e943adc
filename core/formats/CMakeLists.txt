pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET GLOBAL uchardet)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
find_library(CURVEGP_CSV_LIBRARY csv REQUIRED)

curvegp_library(formats
  SOURCES
    binary_files.cc
    cells.cc
    csv_writer.cc
    decoder.cc
    impedance_table.cc
    input_files.cc
    jcamp.cc
    jcamp_table.cc
    labels.cc
    line_reader.cc
    numbers.cc
    potentiostats.cc
    reader.cc
    record.cc
    reference_table.cc
    references.cc
    row_reader.cc
    sample_columns.cc
    sample_rows.cc
    schema.cc
    separator.cc
    spacing.cc
    sweeps.cc
    table.cc
    table_head.cc
    table_layout.cc
    table_writer.cc
  PUBLIC curvegp::curves absl::flat_hash_map absl::function_ref
  PRIVATE absl::strings PkgConfig::uchardet PkgConfig::utf8proc ${CURVEGP_CSV_LIBRARY})
