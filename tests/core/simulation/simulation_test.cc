#include <numbers>
#include <set>

#include "curvegp/core/simulation/battery.h"
#include "curvegp/core/simulation/nir.h"
#include "gmock/gmock.h"

namespace curvegp {
namespace {

using testing::SizeIs;

double Correlation(const std::vector<double>& x, const std::vector<double>& y) {
  double sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    sx += x[i], sy += y[i], sxx += x[i] * x[i], syy += y[i] * y[i], sxy += x[i] * y[i];
  }
  const double n = x.size();
  return (n * sxy - sx * sy) / std::sqrt((n * sxx - sx * sx) * (n * syy - sy * sy));
}

template <typename Feature>
std::vector<double> OfFirstCurves(const Simulation& simulation, Feature feature) {
  std::vector<double> features;
  for (const Sample& sample : simulation.samples) {
    features.push_back(feature(sample.curves[0].values));
  }
  return features;
}

class EverySimulator : public testing::TestWithParam<Simulation (*)(size_t, uint64_t)> {};

TEST_P(EverySimulator, MakesAsManySamplesAsAsked) {
  for (const size_t count : {0, 1, 7, 91, 200}) {
    const Simulation simulation = GetParam()(count, 1);
    EXPECT_THAT(simulation.samples, SizeIs(count));
    EXPECT_THAT(simulation.columns, testing::Each(testing::Pair(testing::_, SizeIs(count))));
    for (const Sample& sample : simulation.samples) {
      for (const Curve& curve : sample.curves) EXPECT_THAT(curve.values, SizeIs(curve.grid.size()));
    }
  }
}

TEST_P(EverySimulator, DependsOnTheSeedAlone) {
  const Simulation first = GetParam()(10, 3), again = GetParam()(10, 3), other = GetParam()(10, 4);
  EXPECT_EQ(first.columns, again.columns);
  EXPECT_EQ(first.samples[9].curves[0].values, again.samples[9].curves[0].values);
  EXPECT_NE(first.samples[9].curves[0].values, other.samples[9].curves[0].values);
}

INSTANTIATE_TEST_SUITE_P(, EverySimulator, testing::Values(SimulateBatteries, SimulateNir),
                         [](const auto& info) { return info.index == 0 ? "Battery" : "Nir"; });

TEST(EquivalentCircuit, WithIdealPartsPeaksAtHalfTheArcsWidth) {
  const EquivalentCircuit circuit{.inductance = 0,
                                  .ohmic_resistance = 1,
                                  .film_resistance = 1e-12,
                                  .transfer_resistance = 4,
                                  .layer_capacitance = 0.25,
                                  .warburg = 0,
                                  .depression = 1};
  const std::complex<double> peak = circuit.Impedance(1 / (2 * std::numbers::pi));
  EXPECT_NEAR(peak.real(), 3, 1e-9);
  EXPECT_NEAR(peak.imag(), -2, 1e-9);
}

TEST(EquivalentCircuit, IsInductiveWhenFastAndDiffusesAt45DegreesWhenSlow) {
  const EquivalentCircuit circuit;
  EXPECT_NEAR(circuit.Impedance(1e6).imag(), 2e6 * std::numbers::pi * circuit.inductance, 1e-4);
  const std::complex<double> tail = circuit.Impedance(1e-6) - circuit.Impedance(1e-5);
  EXPECT_NEAR(std::arg(tail), -std::numbers::pi / 4, 0.01);
}

TEST(SimulateBatteries, ArcsWidenAsHealthFalls) {
  const Simulation simulation = SimulateBatteries(150, 1);
  const auto width = [](const std::vector<double>& real) { return real.back() - real.front(); };
  EXPECT_LT(Correlation(OfFirstCurves(simulation, width), simulation.columns.at("soh")), -0.9);
}

TEST(SimulateBatteries, EachOfSeveralCellsAgesFromNewToWorn) {
  const Simulation simulation = SimulateBatteries(150, 1);
  const std::vector<double>& cells = simulation.columns.at("cell");
  const std::vector<double>& health = simulation.columns.at("soh");
  ASSERT_THAT(std::set(cells.begin(), cells.end()), SizeIs(10));
  for (size_t first = 0; first < 150; first += 15) {
    EXPECT_EQ(cells[first], cells[first + 14]);
    EXPECT_GT(health[first], 97);
    EXPECT_LT(health[first + 14], 81);
  }
}

TEST(Mixture, AbsorbancesAdd) {
  const Mixture blend{.fat = 0.3, .water = 0.7};
  EXPECT_NEAR(blend.Absorbance(940),
              0.3 * Mixture{.fat = 1}.Absorbance(940) + 0.7 * Mixture{.water = 1}.Absorbance(940),
              1e-15);
}

TEST(SimulateNir, ScatterHidesFatFromOneWavelengthButNotFromItsBandsCurvature) {
  const Simulation simulation = SimulateNir(300, 1);
  const std::vector<double>& fat = simulation.columns.at("fat");
  constexpr size_t kBand = (928 - 850) / 2;
  const auto height = [](const std::vector<double>& x) { return x[kBand]; };
  const auto bend = [](const std::vector<double>& x) {
    return 2 * x[kBand] - x[kBand - 5] - x[kBand + 5];
  };
  EXPECT_LT(std::abs(Correlation(OfFirstCurves(simulation, height), fat)), 0.3);
  EXPECT_GT(Correlation(OfFirstCurves(simulation, bend), fat), 0.95);
}

}  // namespace
}  // namespace curvegp
