#include "curvegp/core/models/verdict/sweep_check.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "Eigen/QR"
#include "curvegp/core/curves/spread.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

constexpr Index kFewestFrequencies = 6;
constexpr double kElementsPerDecade = 3.5;
// A size may lie this factor beyond those of nearly all the training sweeps.
constexpr double kSizeMargin = 3;
// What this share of the training sweeps do is part of the process, and no fault.
constexpr double kCommonShare = 0.1;

std::span<const double> Hertz(const Layout& layout, SweepCheck::Place place) {
  return layout.axes()[place.real].definition().used.positions();
}

Matrix Circuits(std::span<const double> hertz, const Vector& weights) {
  const Index count = weights.size();
  const double ratio = hertz.back() / hertz.front();
  const Index elements =
      std::min(static_cast<Index>(kElementsPerDecade * std::log10(ratio)) + 2, count - 1);
  Eigen::MatrixXcd impedances(count, 3 + elements);
  for (Index i = 0; i < count; ++i) {
    const std::complex<double> s(0, hertz[i] / hertz.front());
    impedances.row(i).head(3) << 1, s / ratio, 1.0 / s;
    for (Index k = 0; k < elements; ++k) {
      const double corner =
          std::pow(ratio, static_cast<double>(k) / static_cast<double>(elements - 1));
      impedances(i, 3 + k) = 1.0 / (1.0 + s / corner);
    }
  }
  Matrix stacked(2 * count, impedances.cols());
  stacked << weights.asDiagonal() * impedances.real(), weights.asDiagonal() * impedances.imag();
  return stacked.householderQr().householderQ() * Matrix::Identity(stacked.rows(), stacked.cols());
}

struct Weighted {
  double size;
  // Divided by the size, real part first.
  Vector parts;

  auto real() const { return parts.head(parts.size() / 2); }
};

Weighted Weigh(const SweepCheck& check, const Layout& layout, const VectorView& input) {
  Vector parts(2 * check.weights.size());
  parts << Rows(input, layout.curve_rows(check.place.real)).cwiseProduct(check.weights),
      Rows(input, layout.curve_rows(check.place.imaginary)).cwiseProduct(check.weights);
  const double size = std::sqrt(parts.squaredNorm() / static_cast<double>(check.weights.size()));
  if (size > 0) parts *= 1 / size;
  return {size, std::move(parts)};
}

// The squared misfit at each frequency.
Vector Misfits(const SweepCheck& check, const Vector& parts) {
  const Vector residual = parts - check.circuits * (check.circuits.transpose() * parts);
  return residual.reshaped(check.weights.size(), 2).rowwise().squaredNorm();
}

Vector Conjugate(Vector parts) {
  parts.tail(parts.size() / 2) *= -1;
  return parts;
}

std::string KramersKronigFault(const SweepCheck& check, std::span<const double> hertz,
                               const Vector& parts) {
  const Vector misfits = Misfits(check, parts);
  const double allowed = check.most_misfit * check.most_misfit;
  Index worst = 0;
  if (!(misfits.maxCoeff(&worst) > allowed)) return "";
  const std::string failure =
      fmt::format("the sweep fails the Kramers-Kronig test by {:.0f}% at {:.4g} Hz",
                  100 * std::sqrt(misfits[worst]), hertz[worst]);
  if (Misfits(check, Conjugate(parts)).maxCoeff() <= allowed) {
    return failure + ": the imaginary part has the wrong sign";
  }
  if (2 * misfits[worst] > misfits.sum()) {
    return failure + " alone: a glitch, as from a change of range or interference";
  }
  return failure + ": noise, a phase error in the leads, or a cell that changed during the sweep";
}

}  // namespace

std::optional<SweepCheck::Place> SweepCheck::Find(const Layout& layout) {
  const std::vector<Axis>& axes = layout.axes();
  const auto real = std::ranges::find_if(axes, IsRealPart, &Axis::name);
  const auto imaginary = std::ranges::find_if(
      axes, [](const std::string& name) { return IsImpedance(name) && !IsRealPart(name); },
      &Axis::name);
  if (real == axes.end() || imaginary == axes.end() || real->size() < kFewestFrequencies ||
      real->definition().used != imaginary->definition().used) {
    return std::nullopt;
  }
  return Place{static_cast<size_t>(real - axes.begin()),
               static_cast<size_t>(imaginary - axes.begin())};
}

std::optional<SweepCheck> SweepCheck::Strict(const Layout& layout, const MatrixView& inputs) {
  const std::optional<Place> place = Find(layout);
  if (!place) return std::nullopt;
  const Matrix moduli = (Rows(inputs, layout.curve_rows(place->real)).cwiseAbs2() +
                         Rows(inputs, layout.curve_rows(place->imaginary)).cwiseAbs2())
                            .cwiseSqrt();
  SweepCheck check{*place, Vector::NullaryExpr(moduli.rows(), [&](Index i) {
                     const double typical = Quantile(moduli.row(i), 0.5);
                     return typical > 0 ? 1 / typical : 0;
                   })};
  check.circuits = Circuits(Hertz(layout, *place), check.weights);
  if (!check.circuits.allFinite()) return std::nullopt;
  return check;
}

std::optional<SweepCheck> SweepCheck::Fit(const Layout& layout, const MatrixView& inputs) {
  std::optional<SweepCheck> check = Strict(layout, inputs);
  if (!check || check->weights.isZero(0)) return std::nullopt;
  Vector sizes(inputs.cols());
  Vector reals(inputs.cols());
  Vector misfits(inputs.cols());
  Vector flipped(inputs.cols());
  for (Index j = 0; j < inputs.cols(); ++j) {
    const Weighted sweep = Weigh(*check, layout, inputs.col(j));
    sizes[j] = sweep.size;
    reals[j] = sweep.real().minCoeff();
    misfits[j] = std::sqrt(Misfits(*check, sweep.parts).maxCoeff());
    flipped[j] = std::sqrt(Misfits(*check, Conjugate(sweep.parts)).maxCoeff());
  }
  // A minority with the wrong sign is never part of the process.
  if (Quantile(misfits - flipped, 0.5) < 0) misfits = misfits.cwiseMin(flipped);
  check->least_size = Quantile(sizes, kCommonShare / 2) / kSizeMargin;
  check->most_size = Quantile(sizes, 1 - kCommonShare / 2) * kSizeMargin;
  check->most_misfit = std::max(check->most_misfit, 2 * Quantile(misfits, 1 - kCommonShare));
  if (Quantile(reals, kCommonShare) < 0) check->least_real = 2 * reals.minCoeff();
  return check;
}

std::string SweepCheck::Fault(const Layout& layout, const VectorView& input) const {
  const Weighted sweep = Weigh(*this, layout, input);
  if (sweep.size == 0) return "the impedance is zero: a short circuit, or an empty export";
  if (sweep.size < least_size || sweep.size > most_size) {
    return fmt::format("the impedance is {:.2g} times the usual: {}, or a wrong unit", sweep.size,
                       sweep.size < least_size ? "a short circuit" : "an open contact");
  }
  const std::span<const double> hertz = Hertz(layout, place);
  if (Index lowest = 0; sweep.real().minCoeff(&lowest) < least_real) {
    return fmt::format("the real part is negative at {:.4g} Hz: swapped leads or columns",
                       hertz[lowest]);
  }
  return KramersKronigFault(*this, hertz, sweep.parts);
}

}  // namespace curvegp
