#include "curvegp/core/simulation/battery.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/simulation/draws.h"

namespace curvegp {
namespace {

constexpr size_t kFewestCells = 6;
constexpr size_t kMostScansPerCell = 15;
// The relative standard deviation of each circuit element's value from cell to cell.
constexpr double kManufacturingTolerance = 0.025;
// The standard deviation of the instrument's noise, as a fraction of the impedance's modulus.
constexpr double kInstrumentNoise = 0.002;
// The standard deviation of a capacity test, in percentage points of state of health.
constexpr double kReferenceNoise = 0.2;

struct Cell {
  EquivalentCircuit when_new;
  // The part of its fade that is lithium bound in the film; the rest is lost electrode material.
  double film_share;
  // The fraction of its capacity that is gone at its last scan.
  double final_fade;
};

Grid Frequencies() {
  constexpr int kPerDecade = 8;
  std::vector<double> hertz;
  for (int step = 4 * kPerDecade; step >= -2 * kPerDecade; --step) {
    const double exact = std::pow(10.0, static_cast<double>(step) / kPerDecade);
    hertz.push_back(std::round(exact * 1e4) / 1e4);
  }
  return Grid(std::move(hertz));
}

Cell RandomCell(RandomSource& rng) {
  EquivalentCircuit circuit;
  for (double* part : {&circuit.inductance, &circuit.ohmic_resistance, &circuit.film_resistance,
                       &circuit.film_capacitance, &circuit.transfer_resistance,
                       &circuit.layer_capacitance, &circuit.warburg}) {
    *part *= std::exp(rng.Normal(kManufacturingTolerance));
  }
  return {circuit, rng.Uniform(0.45, 0.75), rng.Uniform(0.22, 0.3)};
}

// A thicker film resists more, stores less and uses up electrolyte. Lost material leaves less area
// for charge transfer and diffusion.
EquivalentCircuit Aged(const Cell& cell, double fade) {
  const double lithium_lost = fade * cell.film_share;
  const double thickness = 1 + 9 * lithium_lost;
  const double area = std::exp(-6 * (fade - lithium_lost));
  EquivalentCircuit circuit = cell.when_new;
  circuit.ohmic_resistance *= 1 + lithium_lost;
  circuit.film_resistance *= thickness;
  circuit.film_capacitance /= thickness;
  circuit.transfer_resistance /= area;
  circuit.layer_capacitance *= area;
  circuit.warburg /= area;
  return circuit;
}

// Contact resistance and temperature vary from scan to scan. Each process follows Arrhenius's law,
// which near room temperature is a fixed percentage per kelvin.
EquivalentCircuit WithMeasurementConditions(EquivalentCircuit circuit, RandomSource& rng) {
  const double warming = rng.Normal(0.4);
  circuit.ohmic_resistance += rng.Uniform(0, 0.003);
  circuit.film_resistance *= std::exp(-0.04 * warming);
  circuit.transfer_resistance *= std::exp(-0.07 * warming);
  circuit.warburg *= std::exp(-0.02 * warming);
  return circuit;
}

std::vector<Curve> Scan(const EquivalentCircuit& circuit, const Grid& frequencies,
                        RandomSource& rng) {
  const Units units{.axis = "Hz", .values = "ohm"};
  Curve real{.name = "re", .grid = frequencies, .units = units};
  Curve imaginary{.name = "im", .grid = frequencies, .units = units};
  for (const double hertz : frequencies.positions()) {
    const std::complex<double> impedance = circuit.Impedance(hertz);
    const double noise = kInstrumentNoise * std::abs(impedance);
    real.values.push_back(rng.Reading(impedance.real(), noise, 7));
    imaginary.values.push_back(rng.Reading(impedance.imag(), noise, 7));
  }
  return {std::move(real), std::move(imaginary)};
}

}  // namespace

std::complex<double> EquivalentCircuit::Impedance(double hertz) const {
  const std::complex<double> s(0, 2 * std::numbers::pi * hertz);
  const std::complex<double> constant_phase = std::pow(s, depression);
  const std::complex<double> faradaic = transfer_resistance + warburg / std::sqrt(s);
  return s * inductance + ohmic_resistance +
         1.0 / (1 / film_resistance + film_capacitance * constant_phase) +
         1.0 / (1.0 / faradaic + layer_capacitance * constant_phase);
}

Simulation SimulateBatteries(size_t samples, uint64_t seed) {
  RandomSource rng(seed);
  const Grid frequencies = Frequencies();
  const size_t cells =
      std::max(kFewestCells, (samples + kMostScansPerCell - 1) / kMostScansPerCell);
  Simulation simulation{.columns = {{"cell", {}}, {"soh", {}}}};
  for (size_t number = 1; number <= cells; ++number) {
    const Cell cell = RandomCell(rng);
    const size_t scans = samples / cells + (number <= samples % cells ? 1 : 0);
    for (size_t scan = 0; scan < scans; ++scan) {
      const double fade = cell.final_fade * rng.Uniform(scan, scan + 1) / scans;
      simulation.samples.push_back(
          {.id = std::to_string(simulation.samples.size() + 1),
           .curves = Scan(WithMeasurementConditions(Aged(cell, fade), rng), frequencies, rng)});
      simulation.columns["cell"].push_back(number);
      simulation.columns["soh"].push_back(rng.Reading(100 * (1 - fade), kReferenceNoise, 2));
    }
  }
  return simulation;
}

}  // namespace curvegp
