#include "curvegp/core/formats/class_labels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <variant>

#include "absl/strings/ascii.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/table.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Up to this many different numbers can pass for classes even if they are not whole or are rare.
constexpr size_t kFewLevels = 12;
constexpr size_t kMostNotes = 10;

using Key = std::variant<double, std::string>;

struct Class {
  std::map<std::string_view, size_t> spellings;
  std::vector<size_t> cells;
};

Key KeyOf(std::string_view text, std::optional<double> number) {
  if (number) return *number;
  std::string folded = Folded(text);
  absl::RemoveExtraAsciiWhitespace(&folded);
  return folded;
}

bool IsSigns(std::string_view text) {
  return !text.empty() && text.find_first_not_of("+-/") == std::string_view::npos;
}

// Whether the labels look like measurements: many different numbers that are not whole, or of which
// many are rare.
bool LooksMeasured(const std::map<Key, Class>& classes) {
  size_t numbers = 0;
  size_t rare = 0;
  bool whole = true;
  for (const auto& [key, found] : classes) {
    const double* number = std::get_if<double>(&key);
    if (number == nullptr) continue;
    ++numbers;
    rare += found.cells.size() <= 2;
    whole = whole && *number == std::floor(*number);
  }
  if (numbers <= kFewLevels) return !whole && numbers > 3 && 2 * rare > numbers;
  return !whole || 5 * rare >= numbers;
}

void Append(const Class& found, const std::string& column, ClassLabels& labels) {
  const auto count = [](const auto& spelling) { return spelling.second; };
  const std::string_view usual = std::ranges::max_element(found.spellings, {}, count)->first;
  for (const size_t cell : found.cells) labels.values[cell] = labels.classes.size();
  labels.classes.emplace_back(usual);

  std::vector<std::string_view> others;
  for (const auto& spelling : found.spellings) {
    if (spelling.first != usual) others.push_back(spelling.first);
  }
  if (others.empty() || labels.notes.size() >= kMostNotes) return;
  labels.notes.push_back(fmt::format("in column {}, the class {} includes {}", column,
                                     Quoted(usual), ListNames(others)));
}

}  // namespace

absl::StatusOr<ClassLabels> ReadClassLabels(std::span<const Field> cells) {
  const std::string column = Quoted(cells.front().column);
  // Beside "+", a "-" is a test's result rather than a missing value.
  const bool signs = std::ranges::any_of(cells, IsSigns, &Field::text);
  std::map<Key, Class> classes;
  std::set<std::string_view> placeholders;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Field& cell = cells[i];
    const std::string& text = signs && IsSigns(cell.placeholder) ? cell.placeholder : cell.text;
    if (text.empty()) {
      if (!cell.placeholder.empty()) placeholders.insert(cell.placeholder);
      continue;
    }
    Class& found = classes[KeyOf(text, cell.number)];
    ++found.spellings[text];
    found.cells.push_back(i);
  }
  if (classes.empty()) return InvalidArgument("column {} has no labels", column);
  if (LooksMeasured(classes)) {
    return InvalidArgument(
        "column {} has {} different values in {} rows, so it looks like a measurement. Leave out "
        "--classify to predict it as a number, or give the classes names.",
        column, classes.size(), cells.size());
  }

  ClassLabels labels{.values = std::vector<std::optional<double>>(cells.size())};
  for (const auto& entry : classes) Append(entry.second, column, labels);
  for (const std::string_view placeholder : placeholders) {
    labels.notes.push_back(
        fmt::format("in column {}, {} is read as missing. Rename it if it is a class.", column,
                    Quoted(placeholder)));
  }
  return labels;
}

}  // namespace curvegp
