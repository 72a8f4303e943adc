#include "curvegp/core/simulation/weather.h"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "curvegp/core/simulation/draws.h"

namespace curvegp {
namespace {

constexpr int kWeeks = 104;
constexpr double kTurn = 2 * std::numbers::pi;

// A smooth function of place with unit variance, and `wavenumber` radians to the degree.
class Landscape {
 public:
  Landscape(double wavenumber, Draws& draws) {
    for (Wave& wave : waves_) {
      wave = {draws.Normal(wavenumber), draws.Normal(wavenumber), draws.Uniform(0, kTurn)};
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

// An autoregression of order 1.
std::vector<double> Spells(double stddev, double persistence, Draws& draws) {
  std::vector<double> values = {draws.Normal(stddev)};
  while (values.size() < kWeeks) {
    values.push_back(persistence * values.back() +
                     draws.Normal(stddev * std::sqrt(1 - persistence * persistence)));
  }
  return values;
}

struct WeatherSystem {
  Landscape reach;
  std::vector<double> temperature;
  std::vector<double> humidity;
};

struct Region {
  Landscape hills;
  Landscape dryness;
  std::vector<WeatherSystem> systems = {};
};

Region MakeRegion(Draws& draws) {
  Region region{{0.8, draws}, {0.3, draws}};
  for (int k = 1; k <= 3; ++k) {
    region.systems.push_back(
        {{0.15 * k, draws}, Spells(1.5 / k, 0.7, draws), Spells(1.0 + k, 0.5, draws)});
  }
  return region;
}

void AddStation(const Region& region, const Grid& weeks, Draws& draws, Simulation& simulation) {
  const double longitude = draws.Reading(draws.Uniform(5, 15), 0, 3);
  const double latitude = draws.Reading(draws.Uniform(45, 53), 0, 3);
  const double altitude =
      std::round(400 * std::exp(0.5 * region.hills.At(longitude, latitude) + draws.Normal(0.3)));
  const double shelter = draws.Normal(1);
  const double dryness = region.dryness.At(longitude, latitude);
  std::vector<double> reaches;
  for (const WeatherSystem& system : region.systems) {
    reaches.push_back(system.reach.At(longitude, latitude));
  }

  Curve temperatures{.name = "temp", .grid = weeks};
  Curve humidities{.name = "humidity", .grid = weeks};
  for (int week = 0; week < kWeeks; ++week) {
    const double summer = -std::cos(kTurn * (week - 2) / 52);
    double temperature = 12 - 0.6 * (latitude - 49) - 0.0065 * altitude + 0.7 * shelter +
                         (8 + 0.25 * (longitude - 10) + 0.5 * shelter) * summer;
    double humidity = 68 - 3 * dryness - 2 * shelter - (7 + dryness + shelter) * summer;
    for (size_t k = 0; k < reaches.size(); ++k) {
      temperature += reaches[k] * region.systems[k].temperature[week];
      humidity += reaches[k] * region.systems[k].humidity[week];
    }
    temperatures.values.push_back(draws.Reading(temperature, 0.3, 2));
    humidities.values.push_back(draws.Reading(humidity, 1, 1));
  }
  simulation.samples.push_back({.id = std::to_string(simulation.samples.size() + 1),
                                .curves = {std::move(temperatures), std::move(humidities)}});
  simulation.columns["longitude"].push_back(longitude);
  simulation.columns["latitude"].push_back(latitude);
  simulation.columns["altitude"].push_back(altitude);
}

}  // namespace

Simulation SimulateWeather(size_t stations, uint64_t seed) {
  Draws draws(seed);
  const Region region = MakeRegion(draws);
  std::vector<double> positions(kWeeks);
  std::iota(positions.begin(), positions.end(), 1);
  const Grid weeks(std::move(positions));
  Simulation simulation;
  for (size_t i = 0; i < stations; ++i) AddStation(region, weeks, draws, simulation);
  return simulation;
}

}  // namespace curvegp
