// Times the reading of the files or folders named, into samples.
#include <string>
#include <vector>

#include "benchmark/benchmark.h"
#include "curvegp/core/formats/reader.h"

namespace {

void Read(benchmark::State& state, const std::string& path) {
  const auto discard = [](curvegp::Record record) { return record.status; };
  while (state.KeepRunning()) {
    const absl::Status status = curvegp::ReadRecords(std::vector{path}, discard);
    if (!status.ok()) state.SkipWithError(status.ToString().c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    benchmark::RegisterBenchmark(argv[i], Read, argv[i])->UseRealTime();
  }
  benchmark::RunSpecifiedBenchmarks();
}
