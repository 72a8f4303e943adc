// A table of reference values, indexed by every name that a sample may go by.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/formats/table.h"

namespace curvegp {

class ReferenceTable {
 public:
  // Fails if two rows have one id and different values.
  static absl::StatusOr<ReferenceTable> Read(LineReader lines);

  // Gives `record` the table's columns, which are empty if no row matches it. A value in the table
  // replaces the record's own.
  void Join(Record& record);

  // A sentence for each thing that the user should know of the joins so far, such as unmatched and
  // repeated ids. Fails if nothing matched.
  absl::StatusOr<std::vector<std::string>> Notes() const;

 private:
  struct Entry {
    std::string id;
    std::vector<Field> fields;
    bool used = false;
  };
  // From a name to its entry, or to none if several have that name.
  using Index = absl::flat_hash_map<std::string, std::optional<size_t>>;

  absl::Status Add(const Table& table, const Row& row, const std::vector<size_t>& id_columns);
  Entry* Find(const Record& record);

  std::string file_;
  std::vector<Field> empty_fields_;
  std::vector<Entry> entries_;
  Index by_id_;
  // By the other columns that name samples, such as "file".
  Index by_name_;
  // By either, without folder, extension or leading zeros.
  Index by_bare_name_;

  absl::flat_hash_map<std::string, size_t> sample_counts_;
  std::vector<std::string> repeated_rows_;
  std::vector<std::string> repeated_samples_;
  std::vector<std::string> unmatched_samples_;
  std::vector<std::string> replaced_;
};

}  // namespace curvegp
