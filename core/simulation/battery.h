// Impedance spectra of ageing lithium-ion cells, from an equivalent circuit.
#pragma once

#include <complex>
#include <cstdint>

#include "curvegp/core/simulation/simulation.h"

namespace curvegp {

// In series: the leads, the electrolyte, the surface film and a Randles electrode. With p the
// depression and s = 2 pi i f,
//
//   Z = s L + R_ohmic + 1 / (1 / R_film + Q_film s^p)
//                     + 1 / (1 / (R_transfer + W / sqrt(s)) + Q_layer s^p).
//
// The defaults are those of a new 18650 cell at room temperature, in SI units.
struct EquivalentCircuit {
  double inductance = 1.5e-7;
  double ohmic_resistance = 0.022;
  double film_resistance = 0.004;
  double film_capacitance = 0.5;
  double transfer_resistance = 0.009;
  double layer_capacitance = 5;
  double warburg = 0.0025;
  // 1 for ideal capacitors; less flattens the arcs, as porous electrodes do.
  double depression = 0.85;

  std::complex<double> Impedance(double hertz) const;
};

// Curves "re" and "im" in ohms, from 10 kHz down to 10 mHz, with the columns "cell" (a number from
// 1) and "soh" (state of health: percent of the first capacity). Each cell is scanned up to 15
// times as it ages, in consecutive samples. Another seed makes other cells of the same type.
Simulation SimulateBatteries(size_t samples, uint64_t seed);

}  // namespace curvegp
