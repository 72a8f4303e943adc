#include "curvegp/core/formats/cells.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

constexpr size_t kLongestQuote = 60;

std::string Normalised(std::string_view text, int options) {
  if (IsAscii(text)) return std::string(text);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  // A file's name need not be UTF-8.
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

bool IsAscii(std::string_view text) {
  // Eight bytes at a time: every byte of every file comes through here.
  uint64_t bits = 0;
  for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const unsigned char c : text) bits |= c;
  return (bits & 0x8080808080808080) == 0;
}

bool IsMissing(std::string_view cell) {
  return cell.empty() ||
         (cell.size() <= 4 && IsOneOf(Folded(cell), {"na", "n/a", "n.a.", "#n/a", "<na>", "#nv",
                                                     "null", "-", "--", "."}));
}

std::string Folded(std::string_view text) {
  return absl::AsciiStrToLower(
      Normalised(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
}

std::string Keyword(std::string_view text) {
  std::string word = Folded(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '-' || c == '_' || c == '.'; });
  return word;
}

std::string ReplaceLookalikes(std::string_view text) {
  if (IsAscii(text)) return std::string(text);
  return absl::StrReplaceAll(
      Normalised(text, UTF8PROC_COMPAT | UTF8PROC_IGNORE),
      {{"\u2212", "-"}, {"\u2013", "-"}, {"\u2032", "'"}, {"\u2019", "'"}, {"\u201d", "\""}});
}

std::string UserText(std::string_view cell) {
  if (cell.starts_with('\'') && LooksLikeFormula(cell)) cell.remove_prefix(1);
  return Normalised(cell, 0);
}

bool LooksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

std::string Quoted(std::string_view text) {
  size_t length = std::min(text.size(), kLongestQuote);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  return fmt::format("{:?}{}", text.substr(0, length), length < text.size() ? "..." : "");
}

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace curvegp
