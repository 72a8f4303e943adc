// Times GP-FGAM's covariance between a table's curves, and writes it as raw doubles:
//
//   bench_surface TABLE VALUE_LENGTHSCALE POSITION_LENGTHSCALE OUTPUT
//
// Length scales are in half ranges. The counter "half_range" gives that of the values.
#include <fstream>

#include "benchmark/benchmark.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/gram.h"
#include "curvegp/core/models/families/surface_warp.h"
#include "or_exit.h"

namespace curvegp {
namespace {

std::shared_ptr<const SurfaceWarp> MakeWarp(const Layout& layout, const Matrix& curves) {
  return OrExit(SurfaceWarp::Create(layout, 0, curves, OrExit(ParseKernel("se"))));
}

Matrix Covariance(const SurfaceWarp& warp, const Vector& parameters, const Matrix& reduced) {
  const Matrix features = warp.Apply(parameters, reduced).features;
  Matrix covariance = Matrix::Zero(features.cols(), features.cols());
  Gram({.joint = {{{.kind = KernelKind::kLinear, .variance = 1}}}}, features).AddTo(covariance);
  Symmetrize(covariance);
  return covariance;
}

void Run(const std::string& table, double value_lengthscale, double position_lengthscale,
         const std::string& output) {
  OrExit(PrepareBlas());
  const std::vector<Sample> samples = SamplesOrExit(table);
  const Grid& grid = samples[0].curves[0].grid;
  const Layout layout({OrExit(Axis::Create({.listed = grid, .used = grid}))}, {});
  Matrix curves(layout.size(), samples.size());
  for (Index i = 0; i < curves.cols(); ++i) OrExit(layout.Read(samples[i], curves.col(i)).status());
  const Vector parameters{{0, std::log(value_lengthscale), 0, std::log(position_lengthscale)}};

  const std::shared_ptr<const SurfaceWarp> warp = MakeWarp(layout, curves);
  const Matrix reduced = warp->Reduce(curves);
  const Matrix covariance = Covariance(*warp, parameters, reduced);
  std::ofstream(output, std::ios::binary)
      .write(reinterpret_cast<const char*>(covariance.data()), covariance.size() * sizeof(double));

  benchmark::RegisterBenchmark("first", [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      const std::shared_ptr<const SurfaceWarp> fresh = MakeWarp(layout, curves);
      benchmark::DoNotOptimize(Covariance(*fresh, parameters, fresh->Reduce(curves)));
    }
    state.counters["half_range"] = warp->Freeze(parameters).definition().half_range;
  });
  benchmark::RegisterBenchmark("again", [&](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(Covariance(*warp, parameters, reduced));
  });
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 5) return 2;
  curvegp::Run(argv[1], std::stod(argv[2]), std::stod(argv[3]), argv[4]);
}
