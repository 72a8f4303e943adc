// Records as one clean table, in two passes, so that they need not be held in memory.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp {

// Plan every record, then write the header, then write the same records.
class TableWriter {
 public:
  // Fails if the record has failed, or states other units than an earlier one.
  absl::Status Plan(const Record& record);
  void WriteHeader(CsvWriter& csv);
  // Fails if the record has a column that no planned one had.
  absl::Status Write(const Record& record, CsvWriter& csv);

 private:
  struct CurveColumns {
    std::string name = {};
    Units units = {};
    std::vector<double> positions = {};
    absl::flat_hash_map<double, size_t> column_at = {};
    // The grid last seen and, while writing, its columns: consecutive records mostly share one.
    Grid grid = {};
    std::vector<size_t> grid_columns = {};
    bool merged = false;
  };

  absl::Status Plan(const Curve& curve);
  absl::Status Write(const Curve& curve, CurveColumns& columns, CsvWriter& csv);

  std::vector<std::string> fields_;
  // Maps a case-folded name to its index in `fields_`.
  absl::flat_hash_map<std::string, size_t> field_index_;
  std::vector<CurveColumns> curves_;
  absl::flat_hash_map<std::string, size_t> curve_index_;
};

// Writes a clean table: id, the fields, and the union of each curve's positions. Fails before it
// writes anything if a record has failed, or if the curves' stated units disagree.
absl::Status WriteTable(std::span<const Record> records, std::FILE* out);

}  // namespace curvegp
