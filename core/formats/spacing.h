// How a run of numbers is spaced, which tells an axis from ids and from measurements.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace curvegp {

// Whether there are two or more, and they only rise or only fall.
bool IsMonotonic(std::span<const double> numbers);

// Whether they are monotonic, in steps of about one size on a linear or a logarithmic scale.
bool IsGridLike(std::span<const double> numbers);

// Whether they are positive, and at least as evenly spaced on a logarithmic scale as on a linear
// one.
bool IsLogarithmic(std::span<const double> numbers);

// Whether each is one more than the last.
bool IsConsecutive(std::span<const double> numbers);

// Whether they are consecutive and start from 0 or 1, as row numbers do.
bool IsCounting(std::span<const double> numbers);

// The index of the first that equals an earlier one.
std::optional<size_t> FindRepeat(std::span<const double> numbers);

// Leaves one of each run of equal positions, with the mean of their values.
void AverageRepeats(std::vector<double>& positions, std::vector<double>& values);

}  // namespace curvegp
