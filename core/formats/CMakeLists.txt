pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET GLOBAL uchardet)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
find_library(CURVEGP_CSV_LIBRARY csv REQUIRED)

curvegp_library(formats
  SOURCES
    binary_files.cc
    cells.cc
    csv_writer.cc
    decoder.cc
    labels.cc
    line_reader.cc
    numbers.cc
    reader.cc
    record.cc
    row_reader.cc
    sample_rows.cc
    schema.cc
    separator.cc
    table.cc
    table_head.cc
    table_writer.cc
  PUBLIC curvegp::curves absl::flat_hash_map
  PRIVATE absl::strings PkgConfig::uchardet PkgConfig::utf8proc ${CURVEGP_CSV_LIBRARY})
