// The text of one cell: a name, a missing value or a user's own words.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace curvegp {

// A space, a tab, a NUL or another control character.
inline bool IsBlank(unsigned char c) { return c <= ' '; }

inline std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

bool IsAscii(std::string_view text);

// Whether `cell` is empty, or one of the words that mean "no value", such as NA.
bool IsMissing(std::string_view cell);

// `text` case-folded and Unicode-normalised (NFKC), for comparing names.
std::string Folded(std::string_view text);

// Folded, and without spaces, hyphens, underscores and points: "Sample_ID" is "sampleid".
std::string Keyword(std::string_view text);

// `text` with look-alike characters, such as full-width digits and the minus sign, replaced by
// their ASCII forms.
std::string ReplaceLookalikes(std::string_view text);

// A user's text as it is stored: with accents composed (NFC), and without the apostrophe that
// CsvWriter puts before text that looks like a formula.
std::string UserText(std::string_view cell);

// Whether a spreadsheet would take `text`, or what follows its apostrophes, for a formula.
bool LooksLikeFormula(std::string_view text);

// `text` in quotes for an error message, shortened, and with control characters escaped.
std::string Quoted(std::string_view text);

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace curvegp
