// Times LoadModel and Model::Predict: bench_prediction MODEL TABLE.
#include "benchmark/benchmark.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/store/model_file.h"
#include "or_exit.h"

namespace curvegp {
namespace {

void Predict(benchmark::State& state, const Model& model, std::span<const Sample> samples) {
  while (state.KeepRunning()) OrExit(OrExit(model.Predict(samples)).back().status());
}

void Load(benchmark::State& state, const std::string& model_file) {
  while (state.KeepRunning()) OrExit(LoadModel(model_file));
}

void Run(const std::string& model_file, const std::string& table) {
  OrExit(PrepareBlas());
  const Model model = OrExit(LoadModel(model_file)).model;
  const std::vector<Sample> samples = SamplesOrExit(table);
  benchmark::RegisterBenchmark("one", Predict, model, std::span(samples).first(1));
  benchmark::RegisterBenchmark("batch", Predict, model, std::span(samples));
  benchmark::RegisterBenchmark("load", Load, model_file);
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 3) return 2;
  curvegp::Run(argv[1], argv[2]);
}
