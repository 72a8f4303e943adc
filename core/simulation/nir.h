// Near-infrared spectra of minced meat: Beer-Lambert mixtures, seen through scatter.
#pragma once

#include <cstdint>

#include "curvegp/core/simulation/simulation.h"

namespace curvegp {

// The composition of one sample of meat, in mass fractions.
struct Mixture {
  double fat = 0;
  double water = 0;
  double protein = 0;
  // Kelvins above room temperature. Warmth moves water's band to shorter wavelengths.
  double warming = 0;

  // The absorbance per unit of path length, without scatter: the sum of each constituent's bands,
  // times its fraction.
  double Absorbance(double nanometres) const;
};

// One unnamed curve of absorbance, from 850 to 1050 nm in steps of 2, with the columns "fat",
// "water" and "protein" in percent. Samples are independent.
Simulation SimulateNir(size_t samples, uint64_t seed);

}  // namespace curvegp
