// Numbers as files spell them, whatever the process's locale.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "fast_float/fast_float.h"

namespace curvegp {

// A cell that can mean only one number is always read. The style settles those like "1,234".
struct NumberStyle {
  char decimal_mark = '.';
  // Whether the file has shown that the other mark, of point and comma, separates thousands.
  bool grouped = false;

  // The style that `cells` show, with `usual_mark` where they show none.
  static NumberStyle Of(std::span<const std::string_view> cells, char usual_mark);

  // Empty unless all of `cell` is one finite number.
  std::optional<double> Parse(std::string_view cell) const {
    double value = 0;
    return ParsePlain(cell, decimal_mark, value) ? value : ParseUnusual(cell);
  }

  // Why Parse refused `cell`, and what to do.
  absl::Status ParseError(std::string_view cell) const;

  static bool ParsePlain(std::string_view cell, char mark, double& value) {
    const char* end = cell.data() + cell.size();
    const auto [stop, error] = fast_float::from_chars_advanced(
        cell.data(), end, value,
        fast_float::parse_options(fast_float::chars_format::general, mark));
    return error == std::errc() && stop == end && std::isfinite(value);
  }

 private:
  std::optional<double> ParseUnusual(std::string_view cell) const;
};

// Parses a number in which a lone comma or point is known to be the decimal mark.
std::optional<double> ParseDecimal(std::string_view cell);

}  // namespace curvegp
