#include "curvegp/core/curves/units.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

enum class Quantity {
  kLength,
  kWavenumber,
  kFrequency,
  kResistance,
  kTime,
  kAbsorbance,
  kTransmittance,
  kReflectance,
};

struct Unit {
  const char* name;
  Quantity quantity;
  // The power of ten that gives the SI unit.
  int exponent;
  // Other spellings, as Simplified leaves them.
  const char* spellings;
};

// Where two units differ only in letter case, as MHz and mHz do, a spelling that matches neither
// exactly means the earlier one.
constexpr Unit kUnits[] = {
    {"nm", Quantity::kLength, -9, "nanometer nanometers nanometre nanometres"},
    {"um", Quantity::kLength, -6, "micron microns micrometer micrometers micrometre micrometres"},
    {"1/cm", Quantity::kWavenumber, 2, "cm-1 /cm percm wavenumber wavenumbers"},
    {"1/m", Quantity::kWavenumber, 0, "m-1"},
    {"Hz", Quantity::kFrequency, 0, "hertz"},
    {"kHz", Quantity::kFrequency, 3, "kilohertz"},
    {"MHz", Quantity::kFrequency, 6, "megahertz"},
    {"mHz", Quantity::kFrequency, -3, "millihertz"},
    {"GHz", Quantity::kFrequency, 9, "gigahertz"},
    {"THz", Quantity::kFrequency, 12, "terahertz"},
    {"ohm", Quantity::kResistance, 0, "ohms"},
    {"mohm", Quantity::kResistance, -3, "mohms milliohm milliohms"},
    {"uohm", Quantity::kResistance, -6, "uohms microohm microohms"},
    {"kohm", Quantity::kResistance, 3, "kohms kiloohm kiloohms kilohm"},
    {"Mohm", Quantity::kResistance, 6, "Mohms megaohm megaohms megohm"},
    {"s", Quantity::kTime, 0, "sec second seconds"},
    {"ms", Quantity::kTime, -3, "millisecond milliseconds"},
    {"absorbance", Quantity::kAbsorbance, 0, "A abs absorbanceunits log(1/R) log1/R log(1/T)"},
    // Instruments write "transmittance" over fractions and percentages alike, so no factor is safe.
    {"transmittance", Quantity::kTransmittance, 0, "%T T% transmission %transmittance"},
    {"reflectance", Quantity::kReflectance, 0, "%R R% %reflectance"},
};

std::string Simplified(std::string_view spelling) {
  return absl::StrReplaceAll(std::string(spelling), {{" ", ""},
                                                     {"^", ""},
                                                     {"\u00b5", "u"},
                                                     {"\u03bc", "u"},
                                                     {"\u03a9", "ohm"},
                                                     {"\u2126", "ohm"},
                                                     {"Ohm", "ohm"},
                                                     {"\u2212", "-"},
                                                     {"\u207b", "-"},
                                                     {"\u00b9", "1"}});
}

const Unit* Find(std::string_view spelling) {
  const std::string simple = Simplified(spelling);
  for (const bool any_case : {false, true}) {
    const auto matches = [&](absl::string_view known) {
      return any_case ? absl::EqualsIgnoreCase(known, simple) : known == simple;
    };
    for (const Unit& unit : kUnits) {
      const auto others = absl::StrSplit(unit.spellings, ' ');
      if (matches(unit.name) || std::any_of(others.begin(), others.end(), matches)) return &unit;
    }
  }
  return nullptr;
}

bool AreReciprocal(Quantity a, Quantity b) {
  return (a == Quantity::kLength && b == Quantity::kWavenumber) ||
         (a == Quantity::kWavenumber && b == Quantity::kLength);
}

}  // namespace

std::optional<std::string_view> KnownUnit(std::string_view spelling) {
  const Unit* unit = Find(spelling);
  return unit == nullptr ? std::nullopt : std::optional<std::string_view>(unit->name);
}

absl::StatusOr<UnitChange> ChangeOfUnit(std::string_view from, std::string_view to) {
  if (from.empty() || to.empty() || from == to) return UnitChange{};
  const Unit* source = Find(from);
  const Unit* goal = Find(to);
  if (source == nullptr || goal == nullptr) {
    if (absl::EqualsIgnoreCase(Simplified(from), Simplified(to))) return UnitChange{};
  } else if (source->quantity == goal->quantity) {
    return UnitChange{.factor = std::pow(10.0, source->exponent - goal->exponent)};
  } else if (AreReciprocal(source->quantity, goal->quantity)) {
    return UnitChange{.factor = std::pow(10.0, -source->exponent - goal->exponent),
                      .reciprocal = true};
  }
  return InvalidArgument("\"{}\" cannot be converted to \"{}\". Export the data in \"{}\".", from,
                         to, to);
}

}  // namespace curvegp
