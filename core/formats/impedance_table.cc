// Tables with a row per frequency, from three bare columns to a whole study with ids and values.
#include <algorithm>
#include <array>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/formats/sweeps.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

using Part = ImpedanceLabel::Part;

struct ScaledColumn {
  size_t index = 0;
  double factor = 1;
};

struct Columns {
  // The frequency, then the real and imaginary parts or, if `polar`, the modulus and phase.
  std::array<ScaledColumn, 3> parts = {{{0}, {1}, {2}}};
  bool polar = false;
  std::vector<size_t> others = {};
};

// The cells of the other columns, by line.
using OtherCells = absl::flat_hash_map<size_t, std::vector<std::string>>;

absl::StatusOr<Columns> FindColumns(const Table& table) {
  Columns columns;
  if (table.header().empty()) return columns;
  absl::flat_hash_map<Part, ScaledColumn> found;
  for (size_t i = 0; i < table.header().size(); ++i) {
    std::string name(table.header()[i]);
    if (const std::string unit = UnitOf(table.units()[i]); !unit.empty()) name += " (" + unit + ")";
    const std::optional<ImpedanceLabel> label = ParseImpedanceLabel(name);
    if (!label) {
      if (!name.empty()) columns.others.push_back(i);
    } else if (!found.try_emplace(label->part, ScaledColumn{i, label->factor}).second &&
               (label->part == Part::kFrequency || label->part == Part::kReal)) {
      return InvalidArgument(
          "it has several columns like {}. Put sweeps one below another, or each in its own file.",
          Quoted(name));
    }
  }
  columns.polar = !found.contains(Part::kReal) || !found.contains(Part::kImaginary);
  const Part first = columns.polar ? Part::kModulus : Part::kReal;
  const Part second = columns.polar ? Part::kPhase : Part::kImaginary;
  if (!found.contains(Part::kFrequency) || !found.contains(first) || !found.contains(second)) {
    return InvalidArgument(
        "of its columns {}, no two are the parts of an impedance. Name them \"re\" and \"im\" (or "
        "\"-im\"), or \"modulus\" and \"phase\".",
        ListNames(table.header()));
  }
  columns.parts = {found[Part::kFrequency], found[first], found[second]};
  return columns;
}

// Empty if a part is missing, or for a rest step, whose frequency is 0.
absl::StatusOr<std::optional<ImpedancePoint>> ReadPoint(const Table& table, const Columns& columns,
                                                        const Row& row) {
  CURVEGP_RETURN_IF_ERROR(table.CheckNotTotals(row));
  std::array<double, 3> values;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto& [column, factor] = columns.parts[i];
    CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> value, table.Number(row, column));
    if (!value) return std::nullopt;
    values[i] = *value * factor;
    if (!std::isfinite(values[i]) || values[0] < 0) {
      return InvalidArgument("{}: the value is out of range", table.Place(row, column));
    }
  }
  const auto [frequency, a, b] = values;
  if (frequency == 0) return std::nullopt;
  return ImpedancePoint{.frequency = frequency,
                        .real = columns.polar ? a * std::cos(b) : a,
                        .imaginary = columns.polar ? a * std::sin(b) : b,
                        .line = row.number};
}

// Brings each sample's points together, unless the id column merely numbers the rows.
void GroupById(const OtherCells& cells, size_t id, std::vector<ImpedancePoint>& points) {
  absl::flat_hash_map<std::string, size_t> groups;
  for (const ImpedancePoint& point : points)
    groups.try_emplace(cells.at(point.line)[id], groups.size());
  if (groups.size() == points.size()) return;
  for (ImpedancePoint& point : points) point.cycle = groups[cells.at(point.line)[id]];
  std::ranges::stable_sort(points, {}, &ImpedancePoint::cycle);
}

// A column that keeps one value through a sweep is a field of its sample.
void AddFields(const Table& table, std::span<const std::string_view> names, const OtherCells& cells,
               Sweep sweep, Record& record) {
  const std::optional<size_t> id = FindIdColumn(names);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& first = cells.at(sweep.front().line)[i];
    const auto same = [&](const ImpedancePoint& point) {
      const std::string& cell = cells.at(point.line)[i];
      return cell.empty() || cell == first;
    };
    if (!std::ranges::all_of(sweep, same)) continue;
    if (i == id) record.sample.id = UserText(first);
    if (Keyword(names[i]) == "id") continue;
    record.fields.push_back(MakeField(UserText(names[i]), first, table.style()));
  }
}

// Refuses a table without a header whose imaginary part seems to be negated. Nearly every
// electrochemical cell is capacitive at low frequencies, and many programs store minus Im Z.
absl::Status CheckUnlabelledSign(Sweep sweep) {
  const auto lowest = std::ranges::min_element(sweep, {}, &ImpedancePoint::frequency);
  const size_t positive =
      std::ranges::count_if(sweep, [](const ImpedancePoint& point) { return point.imaginary > 0; });
  if (lowest->imaginary <= 0 || 2 * positive <= sweep.size()) return absl::OkStatus();
  return InvalidArgument(
      "its third column is mostly positive, so it may be Im Z or minus Im Z. Add a first row "
      "\"freq,re,im\" or \"freq,re,-im\".");
}

}  // namespace

bool NamesImpedance(std::span<const std::string_view> header) {
  bool frequency = false;
  bool part = false;
  for (const std::string_view name : header) {
    const std::optional<ImpedanceLabel> label = ParseImpedanceLabel(name);
    if (label) (label->part == Part::kFrequency ? frequency : part) = true;
  }
  return frequency && part && header.size() > 2;
}

absl::Status ReadImpedanceRows(Table& table, const RecordSink& sink) {
  const absl::StatusOr<Columns> columns = FindColumns(table);
  CURVEGP_RETURN_IF_ERROR(Within(table.name(), columns.status()));
  std::vector<std::string_view> names;
  for (const size_t column : columns->others) names.push_back(table.header()[column]);

  std::vector<ImpedancePoint> points;
  OtherCells cells;
  CURVEGP_RETURN_IF_ERROR(table.ForEachRow([&](const Row& row) -> absl::Status {
    CURVEGP_ASSIGN_OR_RETURN(const auto point, ReadPoint(table, *columns, row));
    if (!point) return absl::OkStatus();
    points.push_back(*point);
    for (const size_t column : columns->others) cells[row.number].emplace_back(row[column]);
    const size_t held = points.size() * (kValuesPerPoint + kValuesPerText * names.size());
    return Within(table.name(), CheckHeldValues(held));
  }));
  if (const std::optional<size_t> id = FindIdColumn(names)) GroupById(cells, *id, points);

  const absl::StatusOr<std::vector<Sweep>> sweeps = SplitSweeps(points);
  CURVEGP_RETURN_IF_ERROR(Within(table.name(), sweeps.status()));
  if (table.header().empty()) {
    CURVEGP_RETURN_IF_ERROR(Within(table.name(), CheckUnlabelledSign(sweeps->front())));
  }
  for (const Sweep sweep : *sweeps) {
    Record record = SweepRecord(sweep, table.name());
    AddFields(table, names, cells, sweep, record);
    CURVEGP_RETURN_IF_ERROR(sink(std::move(record)));
  }
  return absl::OkStatus();
}

}  // namespace curvegp
