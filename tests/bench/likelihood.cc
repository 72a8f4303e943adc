// Times the marginal likelihood with its gradient, and the LAPACK calls that it cannot do without.
#include <random>

#include "benchmark/benchmark.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/gp/evidence.h"
#include "curvegp/core/gp/relevance.h"
#include "or_exit.h"

extern "C" {
void dpotrf_(const char* triangle, const int* size, double* matrix, const int* stride, int* info);
void dpotri_(const char* triangle, const int* size, double* matrix, const int* stride, int* info);
}

namespace curvegp {
namespace {

constexpr Index kFeatures = 20;

Matrix RandomNormal(Index rows, Index columns) {
  std::mt19937_64 engine(rows);
  std::normal_distribution<double> normal;
  return Matrix::NullaryExpr(rows, columns, [&] { return normal(engine); });
}

std::shared_ptr<const Warp> ScalePerFeature() {
  std::vector<Relevance::Control> controls;
  for (Index k = 0; k < kFeatures; ++k) controls.push_back({{}, k, Vector::Ones(1)});
  return std::make_shared<Relevance>(Vector::Ones(kFeatures), std::move(controls));
}

void Likelihood(benchmark::State& state, bool scale_per_feature) {
  const Index count = state.range(0);
  const Term term{.inputs = RandomNormal(kFeatures, count),
                  .warp = scale_per_feature ? ScalePerFeature() : nullptr,
                  .kernel = {.joint = OrExit(ParseKernel("se"))}};
  const Evidence evidence({term}, RandomNormal(count, 1),
                          {.inflation = Vector::Ones(count), .groups = {}});
  const Vector point = Starts(evidence.parameters());
  Vector gradient;
  while (state.KeepRunning()) OrExit(evidence(point, gradient));
}

void FactorAndInvert(benchmark::State& state) {
  const int size = state.range(0);
  Matrix matrix(size, size);
  int info = 0;
  while (state.KeepRunning()) {
    state.PauseTiming();
    matrix.setOnes().diagonal().array() += 1;
    state.ResumeTiming();
    dpotrf_("L", &size, matrix.data(), &size, &info);
    dpotri_("L", &size, matrix.data(), &size, &info);
  }
}

BENCHMARK_CAPTURE(Likelihood, ard, true)->Arg(1000);
BENCHMARK_CAPTURE(Likelihood, isotropic, false)->Arg(2000);
BENCHMARK(FactorAndInvert)->Arg(2000);

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  curvegp::OrExit(curvegp::PrepareBlas());
  benchmark::RunSpecifiedBenchmarks();
}
