// Users' files, read into samples.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/sample.h"

namespace curvegp {

// A cell in a column that is neither the id nor a point of a curve.
struct Field {
  std::string column = {};
  // Empty when the value is missing.
  std::string text = {};
  // Set when the text is a finite number, as this file spells numbers.
  std::optional<double> number = {};
  // What stood for a missing value, such as NA.
  std::string placeholder = {};
};

// One sample of a file. Its covariates are left empty: only the caller knows which fields count.
struct Record {
  Sample sample = {};
  std::vector<Field> fields = {};
  // Where it came from, for messages: "spectra.csv, row 14".
  std::string origin = {};
  // Not OK when this sample alone is unreadable; `sample.id` is still set.
  absl::Status status = {};
  // What else a table of reference values may call it, best first: its file's name or its title.
  std::vector<std::string> aliases = {};

  // The field in `column`, ignoring letter case. NotFound, listing the columns there are, if the
  // file lacks it.
  absl::StatusOr<const Field*> Cell(std::string_view column) const;
  // The text of that field. "id" gives the sample's id if no field has that name.
  absl::StatusOr<std::string> Text(std::string_view column) const;
  // The number in that field: empty for a missing value, and InvalidArgument for text that is not a
  // number.
  absl::StatusOr<std::optional<double>> Number(std::string_view column) const;

  // Roughly the memory that the record takes, for callers that buffer many.
  size_t RoughBytes() const;
};

struct ReadOptions {
  // The path of a file to skip if it is found in a folder.
  std::string except = {};
  // Called with the share of the bytes that have been read, unless a pipe leaves the total unknown.
  std::function<void(double)> progress = {};
};

// Streams the samples of `paths` to `consume`, in order and on the calling thread, and stops at its
// first error or at a fault in a file as a whole. A path is a file in any format of docs/files.md,
// a folder of them, or "-" for standard input.
absl::Status ReadRecords(std::span<const std::string> paths,
                         const std::function<absl::Status(Record)>& consume,
                         const ReadOptions& options = {});

absl::StatusOr<std::vector<Record>> ReadAllRecords(std::span<const std::string> paths);

}  // namespace curvegp
