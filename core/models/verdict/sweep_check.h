// What physics asks of an impedance sweep, whatever the training data were like.
#pragma once

#include <optional>
#include <string>

#include "curvegp/core/curves/layout.h"

namespace curvegp {

// A sweep is multiplied by `weights`, and its size is then its root mean square modulus. Its real
// part must be positive, and it must pass the linear Kramers-Kronig test (Schoenleber, Klotz and
// Ivers-Tiffee, 2014): a steady system is fitted by R, L, C and a chain of RC elements in series.
struct SweepCheck {
  // Where the sweep lies among a layout's rows.
  struct Place {
    size_t real;
    size_t imaginary;
  };

  Place place = {};
  // At each frequency, 1 / |Z| of a typical sweep.
  Vector weights = {};
  // Orthonormal columns that span the weighted sweeps of those circuits, real part first.
  Matrix circuits = {};
  double least_size = 0;
  double most_size = HUGE_VAL;
  // These two are relative to the size. The misfit is the largest at any frequency.
  double least_real = 0;
  double most_misfit = 0.04;

  // Empty unless the layout has both parts, on the same frequencies, and enough of those.
  static std::optional<Place> Find(const Layout& layout);

  // With the limits of physics alone, for sweeps like the columns of `inputs`.
  static std::optional<SweepCheck> Strict(const Layout& layout, const MatrixView& inputs);

  // Also expects the size that those sweeps have, and allows what many of them do: a cell under
  // load is not steady, and yet a model can learn from it.
  static std::optional<SweepCheck> Fit(const Layout& layout, const MatrixView& inputs);

  // What is wrong with the sweep in `input`, and the likely cause. Empty if nothing is.
  std::string Fault(const Layout& layout, const VectorView& input) const;
};

}  // namespace curvegp
