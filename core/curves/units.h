#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvegp {

// A change of unit: x -> factor * x, or factor / x (wavelength and wavenumber).
struct UnitChange {
  double factor = 1;
  bool reciprocal = false;

  double operator()(double x) const { return reciprocal ? factor / x : factor * x; }
  bool identity() const { return factor == 1 && !reciprocal; }
};

// The usual spelling of a known unit: "1/cm" for "cm-1", "ohm" for "Ohms".
std::optional<std::string_view> KnownUnit(std::string_view spelling);

// The identity when either unit is unstated, or both are the same. InvalidArgument, naming both,
// when they disagree and one cannot be turned into the other.
absl::StatusOr<UnitChange> ChangeOfUnit(std::string_view from, std::string_view to);

}  // namespace curvegp
