#include "curvegp/core/formats/spacing.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "absl/container/flat_hash_set.h"

namespace curvegp {
namespace {

// A grating's steps drift by a factor of three or so across a detector.
constexpr double kMostUneven = 5;

// The largest step over the smallest, on the scale of `transform`. Repeats are not steps.
template <typename Transform>
double Unevenness(std::span<const double> numbers, Transform transform) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (size_t i = 1; i < numbers.size(); ++i) {
    const double step = std::abs(transform(numbers[i]) - transform(numbers[i - 1]));
    if (step > 0) least = std::min(least, step);
    most = std::max(most, step);
  }
  return most / least;
}

double Log(double x) { return std::log(x); }

}  // namespace

bool IsMonotonic(std::span<const double> numbers) {
  return numbers.size() > 1 &&
         (std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ||
          std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end());
}

bool IsGridLike(std::span<const double> numbers) {
  return IsMonotonic(numbers) &&
         (Unevenness(numbers, std::identity()) < kMostUneven ||
          (IsLogarithmic(numbers) && Unevenness(numbers, Log) < kMostUneven));
}

bool IsLogarithmic(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double x) { return x > 0; }) &&
         Unevenness(numbers, Log) <= Unevenness(numbers, std::identity());
}

bool IsConsecutive(std::span<const double> numbers) {
  return std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
         numbers.end();
}

bool IsCounting(std::span<const double> numbers) {
  return !numbers.empty() && (numbers[0] == 0 || numbers[0] == 1) && IsConsecutive(numbers);
}

std::optional<size_t> FindRepeat(std::span<const double> numbers) {
  if (IsMonotonic(numbers)) return std::nullopt;
  absl::flat_hash_set<double> seen;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!seen.insert(numbers[i]).second) return i;
  }
  return std::nullopt;
}

void AverageRepeats(std::vector<double>& positions, std::vector<double>& values) {
  size_t kept = 0;
  double run = 1;
  for (size_t i = 0; i < positions.size(); ++i) {
    if (kept > 0 && positions[i] == positions[kept - 1]) {
      values[kept - 1] = std::lerp(values[kept - 1], values[i], 1 / ++run);
    } else {
      run = 1;
      positions[kept] = positions[i];
      values[kept++] = values[i];
    }
  }
  positions.resize(kept);
  values.resize(kept);
}

}  // namespace curvegp
