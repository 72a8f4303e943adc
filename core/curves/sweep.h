#pragma once

#include <optional>

#include "curvegp/core/curves/sample.h"

namespace curvegp {

// The two parts of an impedance, on one grid.
struct Sweep {
  Curve real;
  Curve imaginary;
};

// The sample's "re" and "im" at the frequencies that both have, which may be none, in the order of
// "re". Empty if it lacks either curve, or a grid for one.
std::optional<Sweep> SweepOf(const Sample& sample);

}  // namespace curvegp
