#include "curvegp/core/formats/numbers.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kLongestNumber = 100;

char OtherMark(char mark) { return mark == '.' ? ',' : '.'; }

// `text` without `separator`, if that divides its whole part into thousands.
std::optional<std::string> Ungrouped(std::string_view text, char separator) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  size_t at = text.find_first_not_of("0123456789", sign);
  if (at == std::string_view::npos || at == sign || at > sign + 3 || text[sign] == '0' ||
      text[at] != separator) {
    return std::nullopt;
  }
  std::string digits(text.substr(0, at));
  for (; at < text.size() && text[at] == separator; at += 4) {
    const std::string_view group = text.substr(at + 1, 3);
    if (group.size() < 3 || !std::ranges::all_of(group, absl::ascii_isdigit)) return std::nullopt;
    digits += group;
  }
  if (at < text.size() && text[at] != '.' && text[at] != ',') return std::nullopt;
  return digits.append(text.substr(at));
}

// What a cell means if `mark` is the decimal mark.
struct Interpretation {
  std::optional<double> value;
  bool grouped = false;
};

Interpretation Interpret(std::string_view text, char mark) {
  double value = 0;
  if (NumberStyle::ParsePlain(text, mark, value)) return {value};
  for (const char separator : {OtherMark(mark), ' ', '\''}) {
    const std::optional<std::string> digits = Ungrouped(text, separator);
    if (digits && NumberStyle::ParsePlain(*digits, mark, value)) {
      return {value, separator == OtherMark(mark)};
    }
  }
  return {};
}

// What the cell means with `mark` as the decimal mark, and what it means with the other mark.
std::pair<Interpretation, Interpretation> Interpretations(std::string_view cell, char mark) {
  if (cell.empty() || cell.size() > kLongestNumber || absl::ascii_isalpha(cell[0])) return {};
  const std::string plain = ReplaceLookalikes(cell);
  std::string_view text = Trim(plain);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return {Interpret(text, mark), Interpret(text, OtherMark(mark))};
}

}  // namespace

NumberStyle NumberStyle::Of(std::span<const std::string_view> cells, char usual_mark) {
  int votes_for_usual = 0;
  bool usual_grouped = false;
  bool other_grouped = false;
  for (const std::string_view cell : cells) {
    const auto [usual, other] = Interpretations(cell, usual_mark);
    if (usual.value.has_value() == other.value.has_value()) continue;
    votes_for_usual += usual.value ? 1 : -1;
    usual_grouped |= usual.grouped;
    other_grouped |= other.grouped;
  }
  return votes_for_usual >= 0 ? NumberStyle{usual_mark, usual_grouped}
                              : NumberStyle{OtherMark(usual_mark), other_grouped};
}

std::optional<double> NumberStyle::ParseUnusual(std::string_view cell) const {
  const auto [own, other] = Interpretations(cell, decimal_mark);
  if (own.value && other.value && own.grouped && !grouped) return std::nullopt;
  return own.value ? own.value : other.value;
}

absl::Status NumberStyle::ParseError(std::string_view cell) const {
  if (ParseDecimal(cell)) {
    return InvalidArgument(
        "{} is ambiguous: its mark may separate decimals or thousands. Save the file with decimal "
        "points and no thousands separators.",
        Quoted(cell));
  }
  return InvalidArgument("{} is not a number. Leave the cell empty if the value is missing.",
                         Quoted(cell));
}

std::optional<double> ParseDecimal(std::string_view cell) {
  if (double value = 0; NumberStyle::ParsePlain(cell, '.', value)) return value;
  const auto [point, comma] = Interpretations(cell, '.');
  return point.value && !(point.grouped && comma.value) ? point.value : comma.value;
}

}  // namespace curvegp
