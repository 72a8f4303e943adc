#include "curvegp/core/formats/schema.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/spacing.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

using Labels = std::vector<std::optional<PositionLabel>>;

// "X850" and "rep1" look alike. A prefix marks positions only where no label is a plain position
// and it heads a good share of the columns. Several such prefixes are the names of curves.
void ResolvePrefixes(Labels& labels) {
  if (std::ranges::none_of(labels,
                           [](const auto& label) { return label && !label->prefix.empty(); })) {
    return;
  }
  absl::flat_hash_map<std::string, size_t> counts;
  size_t most = 0;
  for (const auto& label : labels) {
    if (label) most = std::max(most, ++counts[label->prefix]);
  }
  const bool plain = 4 * counts[""] > most || counts[""] > 2;
  absl::erase_if(counts, [&](const auto& entry) {
    const auto& [prefix, count] = entry;
    return plain || prefix.empty() || count < (prefix == "x" ? 2 : 3) || 4 * count < most;
  });
  for (auto& label : labels) {
    if (!label || (plain && label->prefix.empty())) continue;
    if (!counts.contains(label->prefix)) {
      if (!counts.empty() || !label->prefix.empty()) label.reset();
    } else if (counts.size() > 1) {
      label->curve = label->prefix;
    }
  }
}

Labels ParseAll(std::span<const std::string_view> labels, NumberStyle style) {
  Labels parsed;
  parsed.reserve(labels.size());
  for (const std::string_view label : labels) parsed.push_back(ParsePositionLabel(label, style));
  ResolvePrefixes(parsed);
  return parsed;
}

// Whether each curve's positions only rise or only fall.
bool Ordered(const Labels& labels) {
  absl::flat_hash_map<std::string, std::vector<double>> curves;
  for (const auto& label : labels) {
    if (label) curves[label->curve].push_back(label->position);
  }
  return std::ranges::all_of(curves, [](const auto& curve) {
    return std::ranges::is_sorted(curve.second) ||
           std::ranges::is_sorted(curve.second, std::greater());
  });
}

// A header need not share the values' decimal mark, so its "1,010" may be either number. The order
// of the positions tells which.
absl::StatusOr<Labels> ResolveThousands(std::span<const std::string_view> labels,
                                        NumberStyle style) {
  const Labels decimal = ParseAll(labels, style);
  const Labels grouped = ParseAll(labels, {style.decimal_mark, true});
  const auto position = [](const auto& label) { return label ? label->position : 0; };
  const auto differing = std::ranges::mismatch(decimal, grouped, {}, position, position).in1;
  if (differing == decimal.end()) return decimal;
  if (Ordered(decimal) != Ordered(grouped)) return Ordered(decimal) ? decimal : grouped;
  // Axes seldom start in the tens of thousands.
  if (std::abs(position(*differing)) >= 10) return decimal;
  return InvalidArgument(
      "the position {} is ambiguous: its mark may separate decimals or thousands. Write positions "
      "with the values' decimal mark and no thousands separators.",
      Quoted(labels[differing - decimal.begin()]));
}

CurveSchema NewCurve(const std::string& name) {
  const std::optional<ImpedanceLabel> label = ParseImpedanceLabel(name);
  if (label && label->part == ImpedanceLabel::Part::kReal) {
    return {.name = "re", .factor = label->factor};
  }
  if (label && label->part == ImpedanceLabel::Part::kImaginary) {
    return {.name = "im", .factor = label->factor};
  }
  return {.name = name};
}

absl::Status AddPosition(PositionLabel label, CurveSchema& curve, std::vector<double>& positions) {
  if (!label.unit.empty() && (curve.name == "re" || curve.name == "im")) {
    CURVEGP_ASSIGN_OR_RETURN(const UnitChange to_hertz, ChangeOfUnit(label.unit, "Hz"));
    label = {.position = to_hertz(label.position), .unit = "Hz"};
  }
  if (curve.units.axis.empty()) curve.units.axis = label.unit;
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange change, ChangeOfUnit(label.unit, curve.units.axis));
  positions.push_back(change(label.position));
  return std::isfinite(positions.back()) ? absl::OkStatus() : InvalidArgument("it is out of range");
}

absl::Status SetGrid(std::vector<double> positions, std::span<const std::string_view> labels,
                     CurveSchema& curve) {
  if (const std::optional<size_t> repeat = FindRepeat(positions)) {
    return InvalidArgument(
        "the position {} is there twice. Remove one or, if they belong to different curves, write "
        "each as name@position.",
        Quoted(labels[curve.indices[*repeat]]));
  }
  curve.grid = Grid(std::move(positions));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<CurveSchema>> CurvesOf(const Labels& parsed,
                                                  std::span<const std::string_view> labels) {
  std::vector<CurveSchema> curves;
  std::vector<std::vector<double>> positions;
  absl::flat_hash_map<std::string, size_t> index;
  for (size_t i = 0; i < parsed.size(); ++i) {
    if (!parsed[i]) continue;
    const auto [entry, added] = index.try_emplace(Folded(parsed[i]->curve), curves.size());
    if (added) {
      curves.push_back(NewCurve(parsed[i]->curve));
      positions.emplace_back();
    }
    CurveSchema& curve = curves[entry->second];
    curve.indices.push_back(i);
    if (const auto status = AddPosition(*parsed[i], curve, positions[entry->second]);
        !status.ok()) {
      return Within(Quoted(labels[i]), status);
    }
  }
  absl::flat_hash_set<std::string> names;
  for (size_t i = 0; i < curves.size(); ++i) {
    if (!names.insert(curves[i].name).second) {
      return InvalidArgument("the curve {} is there twice", Quoted(curves[i].name));
    }
    CURVEGP_RETURN_IF_ERROR(SetGrid(std::move(positions[i]), labels, curves[i]));
  }
  return curves;
}

}  // namespace

Curve CurveSchema::WithValues(std::vector<double> values) const {
  const auto absent = [](double value) { return std::isnan(value); };
  Curve curve{.name = name, .grid = grid, .values = std::move(values), .units = units};
  if (std::ranges::any_of(curve.values, absent)) {
    std::vector<double> positions;
    for (size_t i = 0; i < grid.size(); ++i) {
      if (!absent(curve.values[i])) positions.push_back(grid[i]);
    }
    std::erase_if(curve.values, absent);
    curve.grid = Grid(std::move(positions));
  }
  if (factor != 1) {
    for (double& value : curve.values) value *= factor;
  }
  return curve;
}

absl::StatusOr<Schema> Schema::Of(std::span<const std::string_view> labels, NumberStyle style) {
  CURVEGP_ASSIGN_OR_RETURN(const Labels parsed, ResolveThousands(labels, style));
  Schema schema;
  CURVEGP_ASSIGN_OR_RETURN(schema.curves, CurvesOf(parsed, labels));
  schema.id = FindIdColumn(labels);
  // R and pandas leave the column of row names unnamed.
  if (!schema.id && !labels.empty() && labels[0].empty()) schema.id = 0;
  absl::flat_hash_set<std::string> names;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (parsed[i] || labels[i].empty()) continue;
    // A second column of one name is told apart by its number.
    std::string name = UserText(labels[i]);
    if (!names.insert(Folded(name)).second) name = fmt::format("{} ({})", name, i + 1);
    if (i != schema.id || Keyword(name) != "id") schema.fields.emplace_back(i, std::move(name));
  }
  return schema;
}

Field MakeField(std::string column, std::string_view cell, NumberStyle style) {
  const std::optional<double> number = style.Parse(cell);
  if (!number && IsMissing(cell))
    return {.column = std::move(column), .placeholder = std::string(cell)};
  return {std::move(column), UserText(cell), number};
}

}  // namespace curvegp
