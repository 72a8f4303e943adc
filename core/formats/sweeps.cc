#include "curvegp/core/formats/sweeps.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/spacing.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Shuffled rows change direction at about every second point. A cycle whose sweeps average fewer
// points than this, and that repeats no frequency, is taken as one shuffled sweep.
constexpr size_t kShortestUsualSweep = 4;

int Direction(Sweep points, size_t i) {
  if (i >= points.size()) return 0;
  const double step = points[i].frequency - points[i - 1].frequency;
  return (step > 0) - (step < 0);
}

size_t SweepLength(Sweep points) {
  int direction = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    const int step = Direction(points, i);
    // A sweep that returns the way it came measures the turning point again. One that starts
    // afresh jumps much further than a step.
    const bool returns = step == 0 && i >= 2 && Direction(points, i + 1) * direction < 0 &&
                         std::abs(points[i + 1].frequency - points[i].frequency) <=
                             2 * std::abs(points[i - 1].frequency - points[i - 2].frequency);
    if (returns || step * direction < 0) return i;
    if (direction == 0) direction = step;
  }
  return points.size();
}

absl::Status CheckSweep(Sweep sweep) {
  size_t repeats = 0;
  for (size_t i = 1; i < sweep.size(); ++i) repeats += Direction(sweep, i) == 0 ? 1 : 0;
  if (repeats > 1 && 4 * repeats > sweep.size()) {
    return InvalidArgument(
        "from line {}, frequencies keep repeating, so it is not a sweep. If the rows belong to "
        "several samples, name them in a column \"id\".",
        sweep.front().line);
  }
  if (sweep.size() <= kMaxPoints) return absl::OkStatus();
  return InvalidArgument("a sweep passes the limit of {} points", kMaxPoints);
}

void SplitCycle(Sweep cycle, std::vector<Sweep>& sweeps) {
  const size_t before = sweeps.size();
  for (Sweep rest = cycle; !rest.empty(); rest = rest.subspan(sweeps.back().size())) {
    sweeps.push_back(rest.first(SweepLength(rest)));
  }
  if ((sweeps.size() - before) * kShortestUsualSweep <= cycle.size()) return;
  std::vector<double> frequencies;
  for (const ImpedancePoint& point : cycle) frequencies.push_back(point.frequency);
  if (FindRepeat(frequencies)) return;
  sweeps.resize(before);
  sweeps.push_back(cycle);
}

}  // namespace

absl::StatusOr<std::vector<Sweep>> SplitSweeps(std::span<const ImpedancePoint> points) {
  if (points.empty()) return InvalidArgument("it has no impedance measurements");
  std::vector<Sweep> sweeps;
  while (!points.empty()) {
    const auto end = std::ranges::find_if(
        points, [&](const ImpedancePoint& point) { return point.cycle != points[0].cycle; });
    SplitCycle({points.begin(), end}, sweeps);
    points = {end, points.end()};
  }
  for (const Sweep sweep : sweeps) CURVEGP_RETURN_IF_ERROR(CheckSweep(sweep));
  return sweeps;
}

Record SweepRecord(Sweep sweep, const std::string& file) {
  const auto curve = [&](const char* name, double ImpedancePoint::*part) {
    std::vector<double> frequencies;
    std::vector<double> values;
    for (const ImpedancePoint& point : sweep) {
      frequencies.push_back(point.frequency);
      values.push_back(point.*part);
    }
    AverageRepeats(frequencies, values);
    return Curve{name, Grid(std::move(frequencies)), std::move(values), {"Hz", "ohm"}};
  };
  return {.sample = {.curves = {curve("re", &ImpedancePoint::real),
                                curve("im", &ImpedancePoint::imaginary)}},
          .origin = fmt::format("{}, sweep from line {}", file, sweep.front().line)};
}

}  // namespace curvegp
