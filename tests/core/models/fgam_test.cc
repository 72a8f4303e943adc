#include "curvegp/core/models/families/surface_warp.h"
#include "curvegp/core/models/features/chebyshev.h"
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

// Three rough curves on more points than there are nodes.
struct Spectra {
  Layout layout{{AxisOn(UnevenGrid(220))}, {}};
  Matrix curves = RandomMatrix(220, 3, 1).array().tanh();

  std::shared_ptr<const SurfaceWarp> Warp(const char* kernel) const {
    return *SurfaceWarp::Create(layout, 0, curves, *ParseKernel(kernel));
  }
};

Vector LogLengthscales(double values, double positions) {
  return Vector{{0, std::log(values), 0, std::log(positions)}};
}

// Thesis 5.44, term by term. `shape` is the kernel as a function of distance over length scale.
double DirectCovariance(const Axis& axis, const IntegralMap& map, const Vector& a, const Vector& b,
                        double values, double positions, double (*shape)(double)) {
  double sum = 0;
  for (Index s = 0; s < axis.size(); ++s) {
    for (Index t = 0; t < axis.size(); ++t) {
      sum += axis.weights()[s] * axis.weights()[t] *
             shape(std::abs(a[s] - b[t]) / map.definition().half_range / values) *
             shape(2 * std::abs(axis.coordinates()[s] - axis.coordinates()[t]) / positions);
    }
  }
  return sum;
}

double Gaussian(double r) { return std::exp(-r * r / 2); }

// The largest error among the covariances of `query` with itself and with the training curves,
// relative to its variance. The search's own features must give the training covariances too.
double WorstError(const char* kernel, double (*shape)(double), double values, double positions,
                  const Vector& query) {
  const Spectra spectra;
  const auto warp = spectra.Warp(kernel);
  const Vector parameters = LogLengthscales(values, positions);
  const Matrix reduced = warp->Reduce(spectra.curves);
  const Matrix searched = warp->Apply(parameters, reduced).features;
  const IntegralMap map = warp->Freeze(parameters);
  const Matrix training = map.Apply(spectra.layout, spectra.curves).values;
  const Features features = map.Apply(spectra.layout, query);
  const auto direct = [&](const Vector& other) {
    return DirectCovariance(spectra.layout.axes()[0], map, query, other, values, positions, shape);
  };
  double worst = std::abs(features.values.squaredNorm() + features.unexplained[0] - direct(query));
  EXPECT_TRUE((searched.transpose() * searched).isApprox(training.transpose() * training, 1e-11));
  for (Index j = 0; j < training.cols(); ++j) {
    worst = std::max(worst, std::abs(features.values.col(0).dot(training.col(j)) -
                                     direct(spectra.curves.col(j))));
  }
  return worst / direct(query);
}

TEST(FgamCovariance, MatchesDirectQuadratureDownToTheShortestLengthscales) {
  const Vector query = RandomMatrix(220, 1, 2).array().tanh();
  for (const auto& [values, positions] : {std::pair(0.25, 0.05), {1.0, 0.2}, {20.0, 3.0}}) {
    EXPECT_LT(WorstError("se", Gaussian, values, positions, query), 1e-9);
  }
}

TEST(FgamCovariance, MatchesDirectQuadratureOutsideTrainingRange) {
  for (const double gain : {0.6, 2.0, 1000.0}) {
    for (const double values : {0.25, 2.0}) {
      EXPECT_LT(WorstError("se", Gaussian, values, 0.1, gain * RandomMatrix(220, 1, 2)), 1e-7);
    }
  }
}

TEST(FgamCovariance, MaternIsAsCloseAsDocumented) {
  const Vector query = RandomMatrix(220, 1, 2).array().tanh();
  const auto matern12 = [](double r) { return std::exp(-r); };
  const auto matern32 = [](double r) {
    return (1 + std::sqrt(3) * r) * std::exp(-std::sqrt(3) * r);
  };
  const auto matern52 = [](double r) {
    return (1 + std::sqrt(5) * r + 5 * r * r / 3) * std::exp(-std::sqrt(5) * r);
  };
  const double errors[] = {WorstError("matern12", matern12, 0.25, 0.05, query),
                           WorstError("matern32", matern32, 0.25, 0.05, query),
                           WorstError("matern52", matern52, 0.25, 0.05, query)};
  EXPECT_THAT(errors,
              testing::ElementsAre(testing::Lt(2e-2), testing::Lt(5e-4), testing::Lt(5e-5)));
}

TEST(FgamCovariance, GradientMatchesFiniteDifferences) {
  const Spectra spectra{.curves = RandomMatrix(220, 12, 1)};
  for (const char* kernel : {"se", "rq + linear"}) {
    const auto warp = spectra.Warp(kernel);
    KernelPriors priors;
    priors.variance.start = 4;
    ExpectExactGradient(
        Evidence({{warp->Reduce(spectra.curves), warp, {.joint = *ParseKernel("linear")}, priors}},
                 RandomMatrix(12, 1, 2), {Vector::Ones(12), {}}));
  }
}

TEST(Chebyshev, NodeCountInterpolatesTheShortestKernel) {
  const Vector x = Vector::LinSpaced(301, -1, 1);
  for (const double lengthscale : {0.02, 0.05, 0.25}) {
    const Index count = NodesFor(lengthscale);
    const Matrix basis = ChebyshevPolynomials(x, count) * ChebyshevTransform(count);
    const auto kernel = [&](double at) { return Gaussian((at - 0.01) / lengthscale); };
    const Vector error = basis * ChebyshevNodes(count).unaryExpr(kernel) - x.unaryExpr(kernel);
    EXPECT_LT(error.lpNorm<Eigen::Infinity>(), 1e-10);
  }
}

}  // namespace
}  // namespace curvegp
