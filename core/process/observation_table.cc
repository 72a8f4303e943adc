#include "curvegp/core/process/observation_table.h"

#include <algorithm>
#include <utility>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

std::pair<int, double> OrderAndTime(const Observation& row) { return {row.order, row.time}; }

absl::Status Merge(const Observation& repeat, Observation& row) {
  const double total = *row.noise_variance + *repeat.noise_variance;
  if (total > 0) {
    row.values += *row.noise_variance / total * (repeat.values - row.values);
    *row.noise_variance *= *repeat.noise_variance / total;
  } else if (!row.values.isApprox(repeat.values)) {
    return InvalidArgument(
        "two observations at t = {} differ, yet have no noise. Give a positive noise variance.",
        row.time);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Observation>> SortAndMerge(std::span<const Observation> observations,
                                                      const TimeModel& model) {
  std::vector<Observation> sorted(observations.begin(), observations.end());
  std::ranges::stable_sort(sorted, {}, OrderAndTime);
  std::vector<Observation> rows;
  for (Observation& row : sorted) {
    if (!row.noise_variance) row.noise_variance = model.NoiseVariance(row.order);
    if (!rows.empty() && OrderAndTime(rows.back()) == OrderAndTime(row) &&
        rows.back().noise_variance && row.noise_variance) {
      CURVEGP_RETURN_IF_ERROR(Merge(row, rows.back()));
    } else {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace

absl::StatusOr<ObservationTable> Tabulate(const TimeModel& model,
                                          std::span<const Observation> observations,
                                          double origin) {
  CURVEGP_ASSIGN_OR_RETURN(const auto rows, SortAndMerge(observations, model));
  const Index count = std::ssize(rows);
  ObservationTable table{.values = Matrix(count, CountOutputs(model, observations)),
                         .noise = Vector(count),
                         .open_noise = Vector(count)};
  ArrayX times(count);
  for (Index i = 0, first = 0; i < count; ++i) {
    times[i] = rows[i].time - origin;
    table.values.row(i) = rows[i].values;
    table.noise[i] = rows[i].noise_variance.value_or(0);
    table.open_noise[i] = rows[i].noise_variance ? 0 : 1;
    if (i + 1 == count || rows[i + 1].order != rows[i].order) {
      table.points.push_back({rows[i].order, times.segment(first, i + 1 - first)});
      first = i + 1;
    }
  }
  return table;
}

Vector FittedNoise(const TimeModel& model, const ObservationTable& table) {
  Vector noise = table.open_noise;
  Index row = 0;
  for (const auto& [order, times] : table.points) {
    noise.segment(row, times.size()) *= model.NoiseVariance(order).value_or(0);
    row += times.size();
  }
  return noise;
}

}  // namespace curvegp
