#include "curvegp/core/simulation/nir.h"

#include <cmath>

#include "curvegp/core/simulation/draws.h"

namespace curvegp {
namespace {

constexpr int kFirstWavelength = 850;
constexpr int kLastWavelength = 1050;
// The standard deviation of the spectrometer's noise, in absorbance units.
constexpr double kInstrumentNoise = 3e-4;
// The standard deviation of the laboratory's reference analysis, in percentage points.
constexpr double kReferenceNoise = 0.25;

Grid Wavelengths() {
  std::vector<double> nanometres;
  for (int at = kFirstWavelength; at <= kLastWavelength; at += 2) nanometres.push_back(at);
  return Grid(std::move(nanometres));
}

// Lean tissue is mostly water, and one part in a hundred is ash, which absorbs nothing.
Mixture RandomMixture(RandomSource& rng) {
  const double fat = rng.Uniform(0.02, 0.48);
  const double lean = 0.99 - fat;
  const double protein = lean * rng.Uniform(0.19, 0.25);
  return {.fat = fat, .water = lean - protein, .protein = protein, .warming = rng.Normal(2)};
}

// Particle size stretches the light's path, and adds a loss that falls as a power of wavelength.
Curve Scan(const Mixture& mixture, const Grid& wavelengths, RandomSource& rng) {
  const double path = std::exp(rng.Normal(0.12));
  const double loss = 2.4 * std::exp(rng.Normal(0.12));
  const double power = rng.Uniform(0.2, 0.6);
  Curve curve{.grid = wavelengths, .units = {.axis = "nm"}};
  for (const double nanometres : wavelengths.positions()) {
    const double scatter = loss * std::pow(nanometres / kFirstWavelength, -power);
    const double absorbance = path * mixture.Absorbance(nanometres) + scatter;
    curve.values.push_back(rng.Reading(absorbance, kInstrumentNoise, 6));
  }
  return curve;
}

}  // namespace

double Mixture::Absorbance(double nanometres) const {
  const auto band = [nanometres](double centre, double width, double height) {
    const double distance = (nanometres - centre) / width;
    return height * std::exp(-0.5 * distance * distance);
  };
  // Overtones and combinations of the C-H, O-H and N-H stretches.
  return fat * (band(928, 11, 0.45) + band(895, 16, 0.12) + band(1038, 22, 0.25)) +
         water * (band(974 - 0.3 * warming, 24, 0.95) + band(1020, 40, 0.35)) +
         protein * (band(910, 13, 0.25) + band(1018, 20, 0.4));
}

Simulation SimulateNir(size_t samples, uint64_t seed) {
  RandomSource rng(seed);
  const Grid wavelengths = Wavelengths();
  Simulation simulation{.columns = {{"fat", {}}, {"water", {}}, {"protein", {}}}};
  const auto analyse = [&](const std::string& column, double fraction) {
    simulation.columns[column].push_back(rng.Reading(100 * fraction, kReferenceNoise, 2));
  };
  for (size_t number = 1; number <= samples; ++number) {
    const Mixture mixture = RandomMixture(rng);
    simulation.samples.push_back(
        {.id = std::to_string(number), .curves = {Scan(mixture, wavelengths, rng)}});
    analyse("fat", mixture.fat);
    analyse("water", mixture.water);
    analyse("protein", mixture.protein);
  }
  return simulation;
}

}  // namespace curvegp
