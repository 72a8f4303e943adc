#include "curvegp/core/formats/reference_table.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kNone = std::string::npos;
constexpr size_t kMostIdColumns = 4;

std::string Key(std::string_view name) {
  std::string key = Folded(name);
  std::ranges::replace(key, '\\', '/');
  return key;
}

// A key without folder, extension or leading zeros, which spreadsheets drop: "C:\runs\007.DTA"
// becomes "7". "1.5" and "2024/1" stay as they are.
std::string BareKey(std::string_view name) {
  std::string key = Key(name);
  const size_t point = key.rfind('.');
  if (point != kNone &&
      IsOneOf(key.substr(point + 1), {"csv", "tsv", "txt", "dat", "asc", "dpt", "prn", "xy", "jdx",
                                      "dx", "jcm", "dta", "mpt", "mpr", "z", "spa", "spc", "sp"})) {
    key = key.substr(0, point).substr(key.rfind('/', point) + 1);
  }
  if (!key.empty() && std::ranges::all_of(key, absl::ascii_isdigit)) {
    key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  }
  return key;
}

// Every column that names samples, the best first; the first column if none does.
std::vector<size_t> IdColumns(const Table& table) {
  std::vector<size_t> columns;
  std::vector<std::string_view> labels = table.header();
  while (columns.size() < kMostIdColumns) {
    const std::optional<size_t> column = FindIdColumn(labels);
    if (!column) break;
    columns.push_back(*column);
    labels[*column] = {};
  }
  if (columns.empty()) columns.push_back(0);
  return columns;
}

bool IsField(std::string_view label) { return !label.empty() && Keyword(label) != "id"; }

bool SameValue(const Field& a, const Field& b) {
  return a.number ? a.number == b.number : Folded(a.text) == Folded(b.text);
}

std::string Listed(const std::vector<std::string>& ids) {
  return ListNames(std::vector<std::string_view>(ids.begin(), ids.end()));
}

}  // namespace

absl::StatusOr<ReferenceTable> ReferenceTable::Read(LineReader lines) {
  CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(std::move(lines)));
  if (table.header().size() < 2) {
    return InvalidArgument("{}: it needs a first row that names its columns, such as \"id,fat\"",
                           table.name());
  }
  ReferenceTable references;
  references.file_ = table.name();
  for (const std::string_view label : table.header()) {
    if (IsField(label)) references.empty_fields_.push_back({UserText(label)});
  }
  const std::vector<size_t> id_columns = IdColumns(table);
  CURVEGP_RETURN_IF_ERROR(
      table.ForEachRow([&](const Row& row) { return references.Add(table, row, id_columns); }));
  return references;
}

absl::Status ReferenceTable::Add(const Table& table, const Row& row,
                                 const std::vector<size_t>& id_columns) {
  CURVEGP_RETURN_IF_ERROR(table.CheckWidth(row));
  Entry entry{UserText(row[id_columns[0]]), {}};
  for (size_t i = 0; i < table.header().size(); ++i) {
    const std::string_view label = table.header()[i];
    if (IsField(label)) entry.fields.push_back(MakeField(UserText(label), row[i], table.style()));
  }
  const auto index = [&](Index& names, const std::string& key) {
    const auto found = names.try_emplace(key, entries_.size()).first;
    if (found->second != entries_.size()) found->second.reset();
  };
  const auto earlier = by_id_.find(Key(entry.id));
  if (earlier != by_id_.end() && earlier->second) {
    if (std::ranges::equal(entry.fields, entries_[*earlier->second].fields, SameValue)) {
      repeated_rows_.push_back(entry.id);
      return absl::OkStatus();
    }
    // Rows of one sample can still be told apart by their files.
    if (id_columns.size() == 1) {
      return InvalidArgument("{}: the id {} is repeated with other values. Keep one row for it.",
                             table.Place(row), Quoted(entry.id));
    }
    repeated_rows_.push_back(entry.id);
  }
  for (const size_t column : id_columns) {
    if (row[column].empty()) continue;
    index(column == id_columns[0] ? by_id_ : by_name_, Key(UserText(row[column])));
    index(by_bare_name_, BareKey(UserText(row[column])));
  }
  entries_.push_back(std::move(entry));
  return absl::OkStatus();
}

ReferenceTable::Entry* ReferenceTable::Find(const Record& record) {
  std::vector<std::string_view> names = {record.sample.id};
  names.insert(names.end(), record.aliases.begin(), record.aliases.end());
  for (const Index* index : {&by_id_, &by_name_, &by_bare_name_}) {
    for (const std::string_view name : names) {
      const auto found = index->find(index == &by_bare_name_ ? BareKey(name) : Key(name));
      if (found != index->end() && found->second) return &entries_[*found->second];
    }
  }
  return nullptr;
}

void ReferenceTable::Join(Record& record) {
  if (++sample_counts_[Key(record.sample.id)] == 2) repeated_samples_.push_back(record.sample.id);
  Entry* entry = Find(record);
  if (entry == nullptr) {
    unmatched_samples_.push_back(record.sample.id);
  } else {
    entry->used = true;
  }
  bool replaced = false;
  for (const Field& field : entry == nullptr ? empty_fields_ : entry->fields) {
    const auto own = std::ranges::find(record.fields, Folded(field.column),
                                       [](const Field& f) { return Folded(f.column); });
    if (own == record.fields.end()) {
      record.fields.push_back(field);
    } else if (!field.text.empty()) {
      replaced |= !own->text.empty() && !SameValue(*own, field);
      *own = field;
    }
  }
  if (replaced) replaced_.push_back(record.sample.id);
}

absl::StatusOr<std::vector<std::string>> ReferenceTable::Notes() const {
  std::vector<std::string> unused;
  for (const Entry& entry : entries_) {
    if (!entry.used) unused.push_back(entry.id);
  }
  if (unused.size() == entries_.size()) {
    return InvalidArgument("{}: no id in it matches a sample. It has {}; the samples are {}.",
                           file_, unused.empty() ? "none" : Listed(unused),
                           Listed(unmatched_samples_));
  }
  std::vector<std::string> notes;
  const auto note = [&](std::string_view what, const std::vector<std::string>& ids) {
    if (ids.empty()) return;
    notes.push_back(fmt::format("{}: {} ({}): {}", file_, what, ids.size(), Listed(ids)));
  };
  note("unmatched samples, which have no row here", unmatched_samples_);
  note("unmatched rows, which have no sample", unused);
  note("ids repeated in this table", repeated_rows_);
  note("ids repeated among the samples, which share a row", repeated_samples_);
  note("samples whose own values were replaced", replaced_);
  return notes;
}

}  // namespace curvegp
