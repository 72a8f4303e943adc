#include "curvegp/client/cli/ground_track.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

constexpr double kEquatorialRadius = 6'378'137;
constexpr double kSquaredEccentricity = 6.694'379'990'14e-3;
constexpr double kDegree = std::numbers::pi / 180;

}  // namespace

absl::Status UnrollGroundTrack(Observations& fixes) {
  std::stable_sort(fixes.pointer_begin(), fixes.pointer_end(),
                   [](const auto* a, const auto* b) { return a->t() < b->t(); });
  double longitude = fixes[0].values(0);
  double latitude = fixes[0].values(1);
  double east = 0;
  double north = 0;
  for (v1::Observation& fix : fixes) {
    if (fix.order() != 0 || std::abs(fix.values(0)) > 360 || std::abs(fix.values(1)) > 90) {
      return InvalidArgument(
          "at t = {}, longitude {} and latitude {} are not a position in degrees. Swap them, or "
          "name projected columns x and y.",
          fix.t(), fix.values(0), fix.values(1));
    }
    // The radii of curvature across and along the meridian, at the middle of the step.
    const double middle = kDegree * (latitude + fix.values(1)) / 2;
    const double squash = 1 - kSquaredEccentricity * std::pow(std::sin(middle), 2);
    const double across = kEquatorialRadius / std::sqrt(squash);
    const double along = across * (1 - kSquaredEccentricity) / squash;
    east += across * std::cos(middle) * kDegree * std::remainder(fix.values(0) - longitude, 360);
    north += along * kDegree * (fix.values(1) - latitude);
    longitude = fix.values(0);
    latitude = fix.values(1);
    fix.set_values(0, east);
    fix.set_values(1, north);
  }
  return absl::OkStatus();
}

}  // namespace curvegp::cli
