// Times ArcLength on each request file, which holds JSON. Usage: bench_arc_length FILE...
#include "curvegp/wire/arc_length.h"

#include <filesystem>
#include <fstream>
#include <iterator>

#include "benchmark/benchmark.h"
#include "curvegp/core/gp/blas.h"
#include "google/protobuf/util/json_util.h"

namespace curvegp {
namespace {

void TimeRequest(benchmark::State& state, const std::filesystem::path& path) {
  std::ifstream file(path);
  const std::string json(std::istreambuf_iterator<char>(file), {});
  v1::ArcLengthRequest request;
  if (!google::protobuf::util::JsonStringToMessage(json, &request).ok()) {
    state.SkipWithError("the file is not an ArcLengthRequest");
  }
  for (auto _ : state) {
    v1::ArcLengthResponse response;
    const absl::Status status = wire::ArcLength(request, response);
    if (!status.ok()) return state.SkipWithError(status.ToString().c_str());
  }
}

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  if (!curvegp::PrepareBlas().ok()) return 1;
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    const std::filesystem::path path = argv[i];
    benchmark::RegisterBenchmark(path.stem().c_str(), curvegp::TimeRequest, path);
  }
  benchmark::RunSpecifiedBenchmarks();
}
