#include "curvegp/core/formats/table.h"

#include <algorithm>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/table_head.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kStyleCells = 2000;
constexpr size_t kListedNames = 12;

bool IsComment(const Row& row) { return row[0].starts_with('#') || row[0].starts_with("```"); }

size_t TrimmedWidth(const Row& row) {
  size_t width = row.cells.size();
  while (width > 0 && row.cells[width - 1].empty()) --width;
  return width;
}

// NumPy writes its header as a comment.
void Uncomment(Row& row, char separator) {
  if (row[0].starts_with("# ")) row.cells[0] = Trim(row[0].substr(1));
  if (row[0] == "#" && separator == kBlanks && row.cells.size() > 1) {
    row.cells.erase(row.cells.begin());
  }
}

// Rejoins a label such as "Freq (Hz)", which splitting at blanks cuts in two.
void RejoinUnits(Row& row) {
  std::vector<std::string_view> cells;
  for (const std::string_view cell : row.cells) {
    if (!cells.empty() && cells.back().find_first_of("([") != 0 &&
        (cell.find_first_of("([/") == 0 || cells.back().ends_with('/'))) {
      cells.back() = {cells.back().data(), cell.data() + cell.size()};
    } else {
      cells.push_back(cell);
    }
  }
  row.cells = std::move(cells);
}

NumberStyle StyleOf(const std::deque<Row>& rows, char separator) {
  std::vector<std::string_view> cells;
  const size_t per_row = 1 + kStyleCells / std::max<size_t>(rows.size(), 1);
  for (const Row& row : rows) {
    const size_t step = 1 + row.cells.size() / (per_row + 8);
    for (size_t i = 0; i < row.cells.size(); i += step) cells.push_back(row.cells[i]);
  }
  // Spreadsheets separate cells by semicolons where the decimal mark is a comma, so assume that
  // mark unless no number has a comma.
  const bool commas = separator == ';' && std::ranges::any_of(cells, [](std::string_view cell) {
                        return cell.find(',') != std::string_view::npos && ParseDecimal(cell);
                      });
  return NumberStyle::Of(cells, commas ? ',' : '.');
}

}  // namespace

absl::StatusOr<Table> Table::Open(const std::string& path) {
  CURVEGP_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  return Open(std::move(lines));
}

absl::StatusOr<Table> Table::Open(LineReader lines) {
  Table table(std::move(lines));
  CURVEGP_RETURN_IF_ERROR(table.ReadHead());
  return table;
}

absl::Status Table::ReadHead() {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<std::string_view> first, lines_.Peek(kHeadLines));
  separator_ = FindSeparator(first);
  std::vector<Row> rows;
  while (rows.size() < first.size()) {
    Row row;
    CURVEGP_ASSIGN_OR_RETURN(const bool more, ReadRow(lines_, separator_, row));
    if (!more) break;
    if (separator_ == kBlanks) RejoinUnits(row);
    rows.push_back(std::move(row));
  }
  if (rows.empty()) return InvalidArgument("{}: the file is empty", name());
  for (size_t i = 0; i < rows.size() && IsComment(rows[i]); ++i) Uncomment(rows[i], separator_);

  const TableHead head = FindTableHead(rows);
  lookahead_.assign(std::move_iterator(rows.begin() + static_cast<ptrdiff_t>(head.first_data)),
                    std::move_iterator(rows.end()));
  style_ = StyleOf(lookahead_, separator_);
  if (head.units) units_ = std::move(rows[*head.units]);
  if (head.header > 0) above_header_ = std::move(rows[*head.header - 1]);
  if (head.header) {
    SetHeader(std::move(rows[*head.header]));
  } else {
    least_width_ = TrimmedWidth(lookahead_.front());
    width_ = lookahead_.front().cells.size();
  }
  return absl::OkStatus();
}

void Table::SetHeader(Row header) {
  header_ = std::move(header);
  // R's write.table leaves the column of row names out of the header.
  const auto one_longer = [&](const Row& row) {
    return TrimmedWidth(row) == header_.cells.size() + 1 && !ParseDecimal(row[0]);
  };
  if (lookahead_.size() > 1 && !FindIdColumn(header_.cells) && separator_ != ',' &&
      std::ranges::all_of(lookahead_, one_longer)) {
    header_.cells.emplace(header_.cells.begin());
  }
  least_width_ = width_ = TrimmedWidth(header_);
  header_.cells.resize(width_);
}

void Table::PromoteFirstRow() {
  SetHeader([&] {
    Row first = std::move(lookahead_.front());
    lookahead_.pop_front();
    return first;
  }());
}

std::optional<size_t> Table::FindColumn(std::string_view name) const {
  auto found = std::ranges::find(header(), name);
  if (found == header().end()) {
    found = std::ranges::find_if(header(), [&](auto label) { return IsColumnNamed(label, name); });
  }
  return found == header().end() ? std::nullopt : std::optional<size_t>(found - header().begin());
}

absl::StatusOr<size_t> Table::Column(std::string_view name) const {
  if (const std::optional<size_t> column = FindColumn(name)) return *column;
  return Error(absl::StatusCode::kNotFound, "{}: there is no column {}. {}", this->name(),
               Quoted(name),
               header().empty() ? "Add a first row that names the columns."
                                : fmt::format("The columns are {}.", ListNames(header())));
}

absl::StatusOr<bool> Table::Next(Row& row) {
  do {
    if (lookahead_.empty()) {
      CURVEGP_ASSIGN_OR_RETURN(const bool more, ReadRow(lines_, separator_, row));
      if (!more) return false;
    } else {
      row = std::move(lookahead_.front());
      lookahead_.pop_front();
    }
    // Skips comments, and the headers that concatenated files repeat. An id may begin with # too,
    // so a row of full width is not a comment.
  } while ((IsComment(row) && (row.Filled() == 1 || row.cells.size() < least_width_)) ||
           (row.cells == header_.cells && !row[0].empty() && !ParseDecimal(row[0])));
  return true;
}

absl::Status Table::CheckWidth(const Row& row) const {
  if (row.cells.size() < least_width_) {
    return InvalidArgument("{}: it has {} cells where the table has {} columns. Is it cut short?",
                           Place(row), row.cells.size(), least_width_);
  }
  if (row.cells.size() == width_ || TrimmedWidth(row) <= width_) return absl::OkStatus();
  return InvalidArgument(
      "{}: it has {} cells where the table has {} columns. {}", Place(row), TrimmedWidth(row),
      width_,
      separator_ == ','
          ? "Text or a decimal comma needs quotes around it where commas also separate the cells."
          : "Name every column, and put quotes around text that holds the separator.");
}

absl::Status Table::CheckNotTotals(const Row& row) const {
  if (!IsOneOf(Keyword(row[0]), {"total", "totals", "grandtotal", "sum"})) return absl::OkStatus();
  return InvalidArgument("{}: {} sums other rows and is not a sample. Delete or rename the row.",
                         Place(row), Quoted(row[0]));
}

absl::StatusOr<std::optional<double>> Table::Number(const Row& row, size_t column) const {
  CURVEGP_RETURN_IF_ERROR(CheckWidth(row));
  const std::optional<double> number = style_.Parse(row[column]);
  if (number || IsMissing(row[column])) return number;
  return Within(Place(row, column), style_.ParseError(row[column]));
}

absl::StatusOr<double> Table::RequiredNumber(const Row& row, size_t column) const {
  CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> number, Number(row, column));
  if (number) return *number;
  return InvalidArgument("{}: the value is missing", Place(row, column));
}

std::string Table::Place(const Row& row) const {
  return fmt::format("{}, row {}", name(), row.number);
}

std::string Table::Place(const Row& row, size_t column) const {
  return header_[column].empty()
             ? fmt::format("{}, column {}", Place(row), column + 1)
             : fmt::format("{}, column {}", Place(row), Quoted(header_[column]));
}

bool IsColumnNamed(std::string_view label, std::string_view name) {
  const std::string wanted = Keyword(name);
  return !wanted.empty() &&
         (Keyword(label) == wanted || (label.find_first_of("([") != std::string_view::npos &&
                                       Keyword(SplitUnit(label).name) == wanted));
}

std::string ListNames(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names.first(std::min(names.size(), kListedNames))) {
    list += (list.empty() ? "" : ", ") + Quoted(name);
  }
  if (names.size() > kListedNames) list += fmt::format(" and {} more", names.size() - kListedNames);
  return list;
}

}  // namespace curvegp
