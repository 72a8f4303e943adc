#include "curvegp/core/simulation/weather.h"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "curvegp/core/simulation/draws.h"

namespace curvegp {
namespace {

constexpr int kWeeks = 104;
constexpr double kTwoPi = 2 * std::numbers::pi;

// A smooth random function of place with unit variance, made of random Fourier features.
// `wavenumber` is the standard deviation of their frequencies, in radians per degree.
class RandomField {
 public:
  RandomField(double wavenumber, RandomSource& rng) {
    for (Wave& wave : waves_) {
      wave = {rng.Normal(wavenumber), rng.Normal(wavenumber), rng.Uniform(0, kTwoPi)};
    }
  }

  double At(double longitude, double latitude) const {
    double sum = 0;
    for (const auto& [east, north, phase] : waves_) {
      sum += std::cos(east * longitude + north * latitude + phase);
    }
    return sum * std::sqrt(2.0 / kWaves);
  }

 private:
  struct Wave {
    double east, north, phase;
  };
  static constexpr int kWaves = 16;

  std::array<Wave, kWaves> waves_{};
};

// A stationary first-order autoregression, with a value for each week.
std::vector<double> Ar1Series(double stddev, double autocorrelation, RandomSource& rng) {
  std::vector<double> values = {rng.Normal(stddev)};
  while (values.size() < kWeeks) {
    values.push_back(autocorrelation * values.back() +
                     rng.Normal(stddev * std::sqrt(1 - autocorrelation * autocorrelation)));
  }
  return values;
}

struct WeatherSystem {
  RandomField loading;
  std::vector<double> temperature;
  std::vector<double> humidity;
};

struct Region {
  RandomField hills;
  RandomField dryness;
  std::vector<WeatherSystem> systems = {};
};

Region MakeRegion(RandomSource& rng) {
  Region region{{0.8, rng}, {0.3, rng}};
  for (int k = 1; k <= 3; ++k) {
    region.systems.push_back(
        {{0.15 * k, rng}, Ar1Series(1.5 / k, 0.7, rng), Ar1Series(1.0 + k, 0.5, rng)});
  }
  return region;
}

void AddStation(const Region& region, const Grid& weeks, RandomSource& rng,
                Simulation& simulation) {
  const double longitude = rng.Reading(rng.Uniform(5, 15), 0, 3);
  const double latitude = rng.Reading(rng.Uniform(45, 53), 0, 3);
  const double altitude =
      std::round(400 * std::exp(0.5 * region.hills.At(longitude, latitude) + rng.Normal(0.3)));
  const double shelter = rng.Normal(1);
  const double dryness = region.dryness.At(longitude, latitude);
  std::vector<double> loadings;
  for (const WeatherSystem& system : region.systems) {
    loadings.push_back(system.loading.At(longitude, latitude));
  }

  Curve temperatures{.name = "temp", .grid = weeks};
  Curve humidities{.name = "humidity", .grid = weeks};
  for (int week = 0; week < kWeeks; ++week) {
    const double summer = -std::cos(kTwoPi * (week - 2) / 52);
    double temperature = 12 - 0.6 * (latitude - 49) - 0.0065 * altitude + 0.7 * shelter +
                         (8 + 0.25 * (longitude - 10) + 0.5 * shelter) * summer;
    double humidity = 68 - 3 * dryness - 2 * shelter - (7 + dryness + shelter) * summer;
    for (size_t k = 0; k < loadings.size(); ++k) {
      temperature += loadings[k] * region.systems[k].temperature[week];
      humidity += loadings[k] * region.systems[k].humidity[week];
    }
    temperatures.values.push_back(rng.Reading(temperature, 0.3, 2));
    humidities.values.push_back(rng.Reading(humidity, 1, 1));
  }
  simulation.samples.push_back({.id = std::to_string(simulation.samples.size() + 1),
                                .curves = {std::move(temperatures), std::move(humidities)}});
  simulation.columns["longitude"].push_back(longitude);
  simulation.columns["latitude"].push_back(latitude);
  simulation.columns["altitude"].push_back(altitude);
}

}  // namespace

Simulation SimulateWeather(size_t stations, uint64_t seed) {
  RandomSource rng(seed);
  const Region region = MakeRegion(rng);
  std::vector<double> positions(kWeeks);
  std::iota(positions.begin(), positions.end(), 1);
  const Grid weeks(std::move(positions));
  Simulation simulation;
  for (size_t i = 0; i < stations; ++i) AddStation(region, weeks, rng, simulation);
  return simulation;
}

}  // namespace curvegp
