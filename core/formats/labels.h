// What the name of a column says: a position on a curve, an axis, an id, a part of an impedance.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "curvegp/core/formats/numbers.h"

namespace curvegp {

// A label that gives a position on a curve, such as "850", "X850", "850 nm" or "re@1000".
struct PositionLabel {
  // The curve's name, which comes before the @.
  std::string curve = {};
  // The letters before the number, in lower case, if there is no @.
  std::string prefix = {};
  double position = 0;
  std::string unit = {};
};
std::optional<PositionLabel> ParsePositionLabel(std::string_view label, NumberStyle style);

// A label such as "Wavelength (nm)", "freq/Hz" or "Zreal_ohm", split in two. The unit is empty if
// there is none.
struct NameAndUnit {
  std::string name = {};
  std::string unit = {};
};
NameAndUnit SplitUnit(std::string_view label);

// The known unit that `label` states or is, such as "nm" or "absorbance"; otherwise empty.
std::string UnitOf(std::string_view label);

// Whether `label` heads a column of positions, as "Wavelength", "cm-1" and "x" do.
bool IsAxisLabel(std::string_view label);

// The column that best names the rows: "id", or failing that "sample", "name", "file" and the like.
std::optional<size_t> FindIdColumn(std::span<const std::string_view> labels);

struct ImpedanceLabel {
  enum class Part { kFrequency, kReal, kImaginary, kModulus, kPhase };
  Part part;
  // Turns a stored value into hertz, ohms or radians with the true sign.
  double factor = 1;
};
std::optional<ImpedanceLabel> ParseImpedanceLabel(std::string_view label);

}  // namespace curvegp
