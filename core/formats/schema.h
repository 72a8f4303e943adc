// The meaning of a table's labels, whether they run along its top or down its side.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/formats/numbers.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp {

struct CurveSchema {
  std::string name = {};
  Units units = {};
  // Multiplies the stored values. It is -1 for labels such as "-im@1000".
  double factor = 1;
  Grid grid = {};
  // For each position of `grid`, the index of its label.
  std::vector<size_t> indices = {};

  // The curve with `values` at the positions, less those that are NaN.
  Curve WithValues(std::vector<double> values) const;
};

struct Schema {
  // Fails if a curve has a position twice, or two units.
  static absl::StatusOr<Schema> Of(std::span<const std::string_view> labels, NumberStyle style);

  std::optional<size_t> id;
  std::vector<std::pair<size_t, std::string>> fields;
  std::vector<CurveSchema> curves;
};

Field MakeField(std::string column, std::string_view cell, NumberStyle style);

}  // namespace curvegp
