#include "curvegp/core/models/verdict/sweep_check.h"

#include <complex>
#include <random>

#include "tests/core/curves/axes.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr Index kFrequencies = 49;

// From 10 mHz to 10 kHz.
const Layout& Sweeps() {
  static const Layout kLayout = [] {
    const Grid hertz(ToStdVector(Eigen::pow(10.0, Eigen::ArrayXd::LinSpaced(kFrequencies, -2, 4))));
    return Layout({AxisOn(hertz, "re"), AxisOn(hertz, "im")}, {});
  }();
  return kLayout;
}

// Leads, a resistor, a depressed arc and diffusion. Such a circuit obeys Kramers-Kronig exactly.
Eigen::VectorXcd Circuit(unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> about_one(0.6, 1.4);
  const double series = 0.02 * about_one(engine);
  const double transfer = 0.03 * about_one(engine);
  const double time = 0.01 * std::pow(about_one(engine), 4);
  const double exponent = 0.7 * about_one(engine);
  return AsVector(Sweeps().axes()[0].definition().used.positions()).unaryExpr([&](double hertz) {
    const std::complex<double> s(0, 2 * M_PI * hertz);
    return 2e-7 * s + series + transfer / (1.0 + std::pow(time * s, exponent)) +
           0.004 / std::sqrt(s);
  });
}

Vector Stacked(const Eigen::VectorXcd& sweep) {
  return (Vector(2 * kFrequencies) << sweep.real(), sweep.imag()).finished();
}

std::string FaultAlone(const Eigen::VectorXcd& sweep) {
  const Vector input = Stacked(sweep);
  return SweepCheck::Strict(Sweeps(), input).value().Fault(Sweeps(), input);
}

Matrix Many(const std::function<Eigen::VectorXcd(unsigned)>& make) {
  Matrix inputs(2 * kFrequencies, 30);
  for (unsigned seed = 0; seed < 30; ++seed) inputs.col(seed) = Stacked(make(seed));
  return inputs;
}

TEST(SweepCheck, PassesEveryCircuitAndNamesEachFault) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    const Eigen::VectorXcd sound = Circuit(seed);
    EXPECT_EQ(FaultAlone(sound), "");
    EXPECT_EQ(FaultAlone(1e6 * sound), "");
    EXPECT_THAT(FaultAlone(0 * sound), HasSubstr("short circuit"));
    EXPECT_THAT(FaultAlone(-sound), HasSubstr("real part is negative"));
    EXPECT_THAT(FaultAlone(sound.conjugate()), HasSubstr("wrong sign"));
    EXPECT_THAT(FaultAlone(sound * std::polar(1.0, -0.1)), HasSubstr("phase error"));
    Eigen::VectorXcd glitch = sound;
    glitch[24] *= 1.2;
    EXPECT_THAT(FaultAlone(glitch), AllOf(HasSubstr("glitch"), HasSubstr("at 10 Hz")));
  }
}

TEST(SweepCheck, LearnsTheUsualSizeWhateverOneWildSweepSays) {
  const auto one_wild = [](unsigned seed) {
    return (Circuit(seed) * (seed == 3 ? 1e-4 : 1)).eval();
  };
  const SweepCheck check = SweepCheck::Fit(Sweeps(), Many(one_wild)).value();
  EXPECT_EQ(check.Fault(Sweeps(), Stacked(Circuit(99))), "");
  EXPECT_THAT(check.Fault(Sweeps(), Stacked(Circuit(99) / 1000)), HasSubstr("wrong unit"));
  EXPECT_THAT(check.Fault(Sweeps(), Stacked(Circuit(99) * 1000)), HasSubstr("open contact"));
}

TEST(SweepCheck, AllowsWhatAllTheTrainingSweepsDo) {
  const auto negated = [](unsigned seed) { return Circuit(seed).conjugate().eval(); };
  const SweepCheck check = SweepCheck::Fit(Sweeps(), Many(negated)).value();
  EXPECT_EQ(check.Fault(Sweeps(), Stacked(negated(99))), "");
}

}  // namespace
}  // namespace curvegp
