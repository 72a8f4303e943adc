#include "curvegp/core/curves/gappy_fit.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/completion.h"
#include "curvegp/core/curves/sparse_fit.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Either this many complete samples or this share of all points is enough to do without smoothing.
constexpr Index kEnoughComplete = 30;
constexpr double kEnoughMeasured = 0.4;
// Each round of EM multiplies the initial error by about the share of points that are missing. The
// number of rounds is chosen to leave this fraction of it.
constexpr double kErrorLeft = 1e-5;
constexpr int kFewestRounds = 2;
constexpr int kMostRounds = 16;

struct Coverage {
  // For each row of the layout: the mean of its readings, and how many samples have one.
  Vector mean;
  Vector counts;
  std::vector<Index> complete = {};
};

Coverage MeasureCoverage(const Layout& layout, std::span<const Readings> samples) {
  Coverage coverage{Vector::Zero(layout.points()), Vector::Zero(layout.points())};
  for (Index i = 0; i < std::ssize(samples); ++i) {
    Index rows = 0;
    for (Index last = -1; const Reading& reading : samples[i]) {
      if (std::exchange(last, reading.row) == reading.row) continue;
      coverage.mean[last] += (reading.value - coverage.mean[last]) / ++coverage.counts[last];
      ++rows;
    }
    if (rows == layout.points()) coverage.complete.push_back(i);
  }
  return coverage;
}

// A first imputation: the mean, plus deviations from it that are interpolated linearly between the
// readings and held constant beyond them.
Vector InitialImputation(const Layout& layout, const Vector& mean, const Readings& readings) {
  Vector deviations = Vector::Zero(mean.size());
  Index last = -1;
  for (const Reading& reading : readings) {
    const auto [first, size] = layout.curve_rows(layout.CurveOf(reading.row));
    const double deviation = reading.value - mean[reading.row];
    const Index from = std::max(last, first);
    const Index count = reading.row - from + 1;
    deviations.segment(from, count)
        .setLinSpaced(last < first ? deviation : deviations[last], deviation);
    last = reading.row;
    if (&reading == &readings.back() || (&reading)[1].row >= first + size) {
      deviations.segment(last, first + size - last).setConstant(deviation);
    }
  }
  return mean + deviations;
}

}  // namespace

absl::StatusOr<CurveDistribution> FitGappyDistribution(const Layout& layout,
                                                       std::span<const Readings> samples,
                                                       std::span<const Index> labels,
                                                       const Cancelled& cancelled) {
  const Coverage coverage = MeasureCoverage(layout, samples);
  const double measured = coverage.counts.mean() / static_cast<double>(samples.size());
  std::vector<Index> complete_labels;
  for (const Index i : coverage.complete) complete_labels.push_back(labels[i]);
  const bool from_complete = std::ssize(coverage.complete) >= kEnoughComplete &&
                             std::ranges::min(complete_labels) != std::ranges::max(complete_labels);
  if (!from_complete && (measured < kEnoughMeasured || coverage.counts.minCoeff() < 1)) {
    return FitSparseDistribution(layout, samples, cancelled);
  }

  Matrix curves(layout.points(), samples.size());
  for (Index i = 0; i < curves.cols(); ++i)
    curves.col(i) = InitialImputation(layout, coverage.mean, samples[i]);
  CurveDistribution distribution =
      from_complete ? FitDistribution(layout, curves(Eigen::indexing::all, coverage.complete),
                                      complete_labels)
                    : FitDistribution(layout, curves, labels);
  const double needed = std::log(kErrorLeft) / std::log1p(-std::min(measured, 0.999));
  const int rounds = static_cast<int>(std::clamp<double>(needed, kFewestRounds, kMostRounds));
  uint64_t seed = 0;
  for (int round = 0; round < rounds; ++round) {
    for (Index i = 0; i < curves.cols(); ++i) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      curves.col(i) = Completion(distribution, layout, samples[i]).Draw(++seed);
    }
    distribution = FitDistribution(layout, curves, labels);
  }
  return distribution;
}

}  // namespace curvegp
