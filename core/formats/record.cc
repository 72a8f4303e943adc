#include <algorithm>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/formats/table.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::StatusOr<const Field*> FindField(const Record& record, std::string_view column) {
  const std::vector<Field>& fields = record.fields;
  if (const auto exact = std::ranges::find(fields, column, &Field::column); exact != fields.end()) {
    return &*exact;
  }
  std::vector<std::string_view> names;
  const Field* found = nullptr;
  for (const Field& field : fields) {
    if (!IsColumnNamed(field.column, column)) continue;
    names.push_back(field.column);
    found = &field;
  }
  if (names.size() == 1) return found;
  if (names.size() > 1) {
    return InvalidArgument("{}: {} could be any of the columns {}. Give its whole name.",
                           record.origin, Quoted(column), ListNames(names));
  }
  CURVEGP_RETURN_IF_ERROR(record.status);
  for (const Field& field : fields) names.push_back(field.column);
  return Error(absl::StatusCode::kNotFound, "{}: there is no column {}. {}", record.origin,
               Quoted(column),
               names.empty() ? "It has only curves: give other values with --references."
                             : fmt::format("Besides the curves there are {}.", ListNames(names)));
}

}  // namespace

absl::StatusOr<const Field*> Record::Cell(std::string_view column) const {
  return FindField(*this, column);
}

absl::StatusOr<std::string> Record::Text(std::string_view column) const {
  const absl::StatusOr<const Field*> field = FindField(*this, column);
  if (field.ok()) return (*field)->text;
  if (Keyword(column) == "id") return sample.id;
  return field.status();
}

absl::StatusOr<std::optional<double>> Record::Number(std::string_view column) const {
  CURVEGP_ASSIGN_OR_RETURN(const Field* field, FindField(*this, column));
  if (field->number || field->text.empty()) return field->number;
  return Within(fmt::format("{}, column {}", origin, Quoted(field->column)),
                NumberStyle().ParseError(field->text));
}

size_t Record::RoughBytes() const {
  size_t bytes = 2 * sizeof(Record) + sample.id.size();
  for (const Field& field : fields)
    bytes += sizeof(Field) + field.column.size() + field.text.size();
  for (const Curve& curve : sample.curves) bytes += curve.values.size() * sizeof(double);
  return bytes;
}

}  // namespace curvegp
