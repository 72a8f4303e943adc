#include "curvegp/core/models/verdict/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "fmt/format.h"

namespace curvegp {
namespace {

// These only choose the words for a sample that is already flagged.
constexpr double kLargeGain = 8;
constexpr double kAlike = 0.7;
constexpr double kLocalShare = 0.12;

double Cosine(const VectorView& a, const VectorView& b) {
  return a.normalized().dot(b.normalized());
}

std::string WithUnit(const Axis& axis, const std::string& amount) {
  const std::string& unit = axis.definition().units.axis;
  return unit.empty() ? amount : fmt::format("{} {}", amount, unit);
}

// A fault of a whole curve that needs no components to see. Empty if there is none.
std::string GrossFault(const Layout& layout, const VectorView& input, const VectorView& usual) {
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const auto curve = Rows(input, layout.curve_rows(c));
    const auto center = Rows(usual, layout.curve_rows(c));
    const std::string label = CurveLabel(layout.axes()[c].name());
    if (curve.minCoeff() == curve.maxCoeff() && center.minCoeff() < center.maxCoeff()) {
      return label + " is flat, as when the lamp or the detector has failed";
    }
    const double gain = curve.norm() / center.norm();
    if (Cosine(curve, center) > kAlike && (gain > kLargeGain || gain < 1 / kLargeGain)) {
      return fmt::format("{} is {:.3g} times its usual size, so check its unit", label, gain);
    }
  }
  return "";
}

// The shortest stretch that holds half of the sum of `squares`.
Span Concentration(const Vector& squares) {
  const double half = squares.sum() / 2;
  Span best{0, squares.size()};
  double held = 0;
  for (Index first = 0, last = 0; last < squares.size(); ++last) {
    held += squares[last];
    while (first < last && held - squares[first] >= half) held -= squares[first++];
    if (held >= half && last - first + 1 < best.size) best = {first, last - first + 1};
  }
  return best;
}

std::string Where(const Axis& axis, Span stretch) {
  const Grid& used = axis.definition().used;
  const double first = used[stretch.first];
  const double last = used[stretch.first + stretch.size - 1];
  return WithUnit(axis, first == last ? fmt::format("at {:.5g}", first)
                                      : fmt::format("from {:.5g} to {:.5g}", first, last)) +
         (axis.name().empty() ? "" : fmt::format(" in \"{}\"", axis.name()));
}

// Says so if `residual` is what a shift along the axis would leave.
std::string Slip(const Layout& layout, size_t curve, const Excess& excess, const Vector& residual) {
  const Axis& axis = layout.axes()[curve];
  const Span rows = layout.curve_rows(curve);
  const auto center = Rows(excess.view->centers, rows).col(excess.compared);
  const Grid& used = axis.definition().used;
  Vector slope = Vector::Zero(residual.size());
  for (Index i = 1; i + 1 < rows.size; ++i) {
    slope[rows.first + i] = (center[i + 1] - center[i - 1]) / (used[i + 1] - used[i - 1]);
  }
  slope = excess.view->Part(excess.statistic, slope.cwiseProduct(excess.view->scale));
  if (std::abs(Cosine(slope, residual)) <= kAlike) return "";
  const double shift = -slope.dot(residual) / slope.squaredNorm();
  return fmt::format("its features lie about {} too {}, so check the calibration of the axis",
                     WithUnit(axis, fmt::format("{:.2g}", std::abs(shift))),
                     shift > 0 ? "high" : "low");
}

std::string Cause(const Layout& layout, const Excess& excess, bool is_residual) {
  const Vector part = excess.view->Part(excess.statistic, excess.deviation);
  Index peak = 0;
  part.cwiseAbs().maxCoeff(&peak);
  const size_t curve = layout.CurveOf(peak);
  const Vector own = Rows(part, layout.curve_rows(curve));
  const Span stretch = Concentration(own.cwiseAbs2());
  const std::string where = Where(layout.axes()[curve], stretch);
  if (IsImpedance(layout.axes()[curve].name())) {
    return fmt::format("most {}, as from {}another temperature, charge or type of cell", where,
                       2 * stretch.first < own.size() ? "drift, or " : "a bad contact, or ");
  }
  if (!is_residual)
    return fmt::format("most {}, as from a more extreme sample or another set-up", where);
  if (std::string slip = Slip(layout, curve, excess, part); !slip.empty()) return slip;
  if (static_cast<double>(stretch.size) <= kLocalShare * static_cast<double>(own.size())) {
    return fmt::format("mainly {}, as from a spike or a foreign substance", where);
  }
  // Neighbours are as unlike as this only in noise. What a filter leaves is fine detail anyway.
  const Index steps = own.size() - 1;
  const bool rough = excess.view->Window() > 1 ||
                     (own.tail(steps) - own.head(steps)).squaredNorm() > own.squaredNorm();
  return fmt::format("most {}, as from {}another material or another instrument", where,
                     rough ? "noise, " : "");
}

}  // namespace

std::string Diagnose(const Layout& layout, const Excess& excess, const VectorView& input,
                     const VectorView& usual) {
  const bool is_residual = excess.statistic == View::kQ || excess.statistic == View::kLeadingQ;
  const char* seen_in = excess.view->Window() > 1                   ? " of the fine detail"
                        : excess.view->preprocessor.steps().empty() ? ""
                                                                    : " of the shape";
  const std::string gross = GrossFault(layout, input, usual);
  return fmt::format("{} the training curves ({}{} is {:.3g} times its limit): {}",
                     is_residual ? "shaped unlike" : "beyond the range of",
                     is_residual ? "Q" : "T2", seen_in, excess.ratio,
                     gross.empty() ? Cause(layout, excess, is_residual) : gross);
}

}  // namespace curvegp
