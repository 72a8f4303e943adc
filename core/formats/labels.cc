#include "curvegp/core/formats/labels.h"

#include <algorithm>
#include <numbers>

#include "absl/strings/ascii.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/formats/cells.h"

namespace curvegp {
namespace {

using Part = ImpedanceLabel::Part;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestLabel = 200;

// The names of id columns, in order of preference.
constexpr std::string_view kIdNames[] = {"id",       "sampleid",     "samplename", "sample",
                                         "sampleno", "samplenumber", "name",       "file",
                                         "filename", "spectrum",     "unnamed:0"};

std::string_view Unbracketed(std::string_view text) {
  text = Trim(text);
  const bool bracketed = (text.starts_with('(') && text.ends_with(')')) ||
                         (text.starts_with('[') && text.ends_with(']'));
  return bracketed ? Trim(text.substr(1, text.size() - 2)) : text;
}

// Reads a number and perhaps a unit after it.
bool ParseQuantity(std::string_view text, NumberStyle style, PositionLabel& label) {
  const auto parse = [&](std::string_view number) {
    const std::optional<double> value = style.Parse(number);
    return value ? value : ParseDecimal(number);
  };
  std::optional<double> position = parse(text);
  for (size_t end = 1; !position && end < std::min<size_t>(text.size(), 32); ++end) {
    if (!absl::ascii_isdigit(text[end - 1]) || absl::ascii_isdigit(text[end])) continue;
    // R and pandas put a point or an underscore for the space.
    const size_t gap = text[end] == '_' || text[end] == '.' ? 1 : 0;
    if (const auto unit = KnownUnit(Unbracketed(text.substr(end + gap)))) {
      // "1A" is a sample, not an absorbance.
      if (*unit == "absorbance") return false;
      label.unit = *unit;
      position = parse(text.substr(0, end));
    }
  }
  label.position = position.value_or(0);
  return position.has_value();
}

std::optional<Part> PartNamed(std::string_view word) {
  if (IsOneOf(word, {"f", "freq", "frequency", "frequencies", "frequenz", "hz"})) {
    return Part::kFrequency;
  }
  if (IsOneOf(word, {"re", "real", "z'", "z'(a)", "zre", "zr", "zreal", "rez", "realz", "re(z)",
                     "real(z)", "zprime", "realpart", "realimpedance", "impedance'"})) {
    return Part::kReal;
  }
  if (IsOneOf(word, {"im", "imag", "imaginary", "z''", "z\"", "z''(b)", "zim", "zi", "zimag",
                     "zimg", "imz", "imagz", "im(z)", "imag(z)", "zdoubleprime", "imaginarypart",
                     "imaginaryimpedance", "impedance''"})) {
    return Part::kImaginary;
  }
  if (IsOneOf(word, {"z", "|z|", "zmod", "modz", "zabs", "modulus", "magnitude", "impedance"})) {
    return Part::kModulus;
  }
  if (IsOneOf(word, {"phase", "phase(z)", "zphz", "zphase", "phaseangle", "phi", "theta"})) {
    return Part::kPhase;
  }
  return std::nullopt;
}

double FactorToBaseUnit(Part part, std::string_view unit) {
  if (part == Part::kPhase) return Keyword(unit).starts_with("rad") ? 1 : std::numbers::pi / 180;
  if (part == Part::kFrequency && Keyword(unit) == "rad/s") return std::numbers::inv_pi / 2;
  // Other units, such as ohm cm2, are left as they are.
  return ChangeOfUnit(unit, part == Part::kFrequency ? "Hz" : "ohm").value_or(UnitChange{}).factor;
}

}  // namespace

std::optional<PositionLabel> ParsePositionLabel(std::string_view label, NumberStyle style) {
  if (const std::optional<double> number = style.Parse(label)) {
    return PositionLabel{.position = *number};
  }
  if (label.size() > kLongestLabel) return std::nullopt;
  PositionLabel parsed;
  bool negative = false;
  if (const size_t at = label.rfind('@'); at != kNone) {
    parsed.curve = UserText(Trim(label.substr(0, at)));
    label.remove_prefix(at + 1);
  } else {
    const size_t letters = std::ranges::find_if_not(label, absl::ascii_isalpha) - label.begin();
    parsed.prefix = Folded(label.substr(0, letters));
    label.remove_prefix(letters);
    // R writes -18 as X.18.
    const size_t gap = letters > 0 && label.find_first_of("_.-") == 0 ? 1 : 0;
    negative = gap == 1 && parsed.prefix == "x" && label[0] != '_';
    label.remove_prefix(gap);
  }
  if (!ParseQuantity(Trim(label), style, parsed)) return std::nullopt;
  if (negative) parsed.position = -parsed.position;
  if (parsed.prefix == "nm") parsed.unit = "nm";
  return parsed;
}

NameAndUnit SplitUnit(std::string_view label) {
  const std::string plain = ReplaceLookalikes(label.substr(0, kLongestLabel));
  const std::string_view text = Trim(plain);
  const auto split = [&](size_t at, size_t gap) {
    return NameAndUnit{std::string(Trim(text.substr(0, at))),
                       std::string(Unbracketed(text.substr(at + gap)))};
  };
  if (KnownUnit(Unbracketed(text))) return {std::string(text)};
  if (const size_t open = text.find_last_of("(["); open != kNone && open > 0) {
    // The brackets of Re(Z) and Z'(a) are part of the name.
    const bool closes = text.ends_with(')') || text.ends_with(']');
    if (closes && !IsOneOf(Folded(text.substr(open)), {"(z)", "(a)", "(b)"})) {
      return text[open - 1] == '/' ? split(open - 1, 1) : split(open, 0);
    }
  }
  for (size_t at = text.find_first_of("/_ ."); at != kNone;
       at = text.find_first_of("/_ .", at + 1)) {
    // The A of "Oil A" is no unit.
    if (text[at] == '/' || (at + 2 < text.size() && KnownUnit(text.substr(at + 1))) ||
        IsOneOf(Folded(text.substr(at + 1)), {"deg", "rad"})) {
      return split(at, 1);
    }
  }
  return {std::string(text)};
}

std::string UnitOf(std::string_view label) {
  const auto [name, unit] = SplitUnit(label);
  // A lone letter is more often a name than a unit.
  const auto named = name.size() > 1 ? KnownUnit(Unbracketed(name)) : std::nullopt;
  return std::string(KnownUnit(unit).value_or(named.value_or("")));
}

bool IsAxisLabel(std::string_view label) {
  const std::string word = Keyword(Unbracketed(SplitUnit(label).name));
  return word.starts_with("wavelength") || word.starts_with("wavenumber") ||
         IsOneOf(word,
                 {"x", "wl", "wn", "wave", "lambda", "\u03bb", "nm", "cm1", "1/cm", "shift",
                  "ramanshift", "frequency", "freq", "position", "wellenl\u00e4nge", "wellenzahl"});
}

std::optional<size_t> FindIdColumn(std::span<const std::string_view> labels) {
  std::optional<size_t> column;
  const std::string_view* best = std::end(kIdNames);
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].empty() || absl::ascii_isdigit(labels[i][0])) continue;
    const std::string_view* found = std::find(kIdNames, best, Keyword(labels[i]));
    if (found != best) column = i;
    best = found;
  }
  return column;
}

std::optional<ImpedanceLabel> ParseImpedanceLabel(std::string_view label) {
  const auto [name, unit] = SplitUnit(label.starts_with("'-") ? label.substr(1) : label);
  std::string word = Keyword(name);
  bool negated = name.starts_with('-');
  for (const std::string_view minus : {"negative", "neg", "minus"}) {
    if (!word.starts_with(minus)) continue;
    word.erase(0, minus.size());
    negated = true;
  }
  const std::optional<Part> part = PartNamed(word);
  if (!part) return std::nullopt;
  return ImpedanceLabel{*part, (negated ? -1 : 1) * FactorToBaseUnit(*part, unit)};
}

}  // namespace curvegp
