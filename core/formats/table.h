// Any delimited text as a header and rows, however it was saved: see docs/files.md.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/formats/numbers.h"
#include "curvegp/core/formats/row_reader.h"

namespace curvegp {

// Streams the rows below the header. Titles, comments and empty rows are skipped.
//
//   CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(path));
//   CURVEGP_ASSIGN_OR_RETURN(const size_t t, table.Column("t"));
//   return table.ForEachRow([&](const Row& row) -> absl::Status {
//     CURVEGP_ASSIGN_OR_RETURN(const double time, table.RequiredNumber(row, t));
//     ...
class Table {
 public:
  // `path` may be kStandardInput.
  static absl::StatusOr<Table> Open(const std::string& path);
  static absl::StatusOr<Table> Open(LineReader lines);

  const std::string& name() const { return lines_.name(); }
  // Empty when the table is bare numbers.
  const std::vector<std::string_view>& header() const { return header_.cells; }
  // The rows just above and below the header, where they hold group names or units.
  const Row& above_header() const { return above_header_; }
  const Row& units() const { return units_; }
  const NumberStyle& style() const { return style_; }
  // The first rows of data, which were read ahead to detect the format. ForEachRow consumes them.
  const std::deque<Row>& lookahead() const { return lookahead_; }

  // The index of the column called `name`. Letter case, and a unit in brackets, are ignored.
  std::optional<size_t> FindColumn(std::string_view name) const;
  // The same, or an error that lists the columns there are.
  absl::StatusOr<size_t> Column(std::string_view name) const;

  // Takes the first row as the header of a table that seemed to have none.
  void PromoteFirstRow();

  // Stops at the first error. `visit` takes a const Row& and returns absl::Status.
  template <typename Visit>
  absl::Status ForEachRow(Visit visit) {
    for (Row row;;) {
      const absl::StatusOr<bool> more = Next(row);
      if (!more.ok() || !*more) return more.status();
      if (absl::Status status = visit(std::as_const(row)); !status.ok()) return status;
    }
  }

  // An error unless `row` has a cell for each column and no more.
  absl::Status CheckWidth(const Row& row) const;
  // An error if `row` is a spreadsheet's row of totals.
  absl::Status CheckNotTotals(const Row& row) const;
  // Empty for a missing value. Errors name the file, row and column. Both check the row's width.
  absl::StatusOr<std::optional<double>> Number(const Row& row, size_t column) const;
  absl::StatusOr<double> RequiredNumber(const Row& row, size_t column) const;

  // The location for an error message: `spectra.csv, row 14` or `spectra.csv, row 14, column
  // "1102"`.
  std::string Place(const Row& row) const;
  std::string Place(const Row& row, size_t column) const;

 private:
  explicit Table(LineReader lines) : lines_(std::move(lines)) {}

  absl::Status ReadHead();
  void SetHeader(Row header);
  absl::StatusOr<bool> Next(Row& row);

  LineReader lines_;
  char separator_ = ',';
  NumberStyle style_;
  Row above_header_;
  Row header_;
  Row units_;
  std::deque<Row> lookahead_;
  // A row needs `least_width_` cells, and those past `width_` must be empty.
  size_t least_width_ = 0;
  size_t width_ = 0;
};

// Whether the column headed `label` is the one that a user means by `name`.
bool IsColumnNamed(std::string_view label, std::string_view name);

// `names` in quotes and separated by commas, for a message. A long list is cut short.
std::string ListNames(std::span<const std::string_view> names);

}  // namespace curvegp
