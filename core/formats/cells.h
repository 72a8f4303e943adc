// The text of one cell: a name, a missing value or a user's own words.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace curvegp {

// Without the spaces, tabs, NULs and other control characters around it.
inline std::string_view Trim(std::string_view text) {
  const auto blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

bool IsAscii(std::string_view text);

// Empty, or one of the words that mean "no value", such as NA.
bool IsMissing(std::string_view cell);

// For comparing names: in lower case, with one spelling for characters that have several.
std::string Folded(std::string_view text);

// Folded, and without spaces, hyphens, underscores and points: "Sample_ID" is "sampleid".
std::string Keyword(std::string_view text);

// With plain characters for their look-alikes, such as full-width digits and the minus sign.
std::string Plain(std::string_view text);

// A user's text as it is kept: accents composed, and without the guard that CsvWriter adds.
std::string UserText(std::string_view cell);

// Whether a spreadsheet would take `text`, or what follows its apostrophes, for a formula.
bool LooksLikeFormula(std::string_view text);

// In quotes for a message: shortened, and with control characters spelled out.
std::string Quoted(std::string_view text);

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace curvegp
