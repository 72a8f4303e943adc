// Times one call: bench_call METHOD REQUEST_FILE [HOST:PORT]. It goes through the C++ client to the
// server if there is one, and otherwise to the library.
#include <fstream>
#include <optional>

#include "benchmark/benchmark.h"
#include "curvegp/client/client.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/arc_length.h"
#include "curvegp/wire/kriging.h"
#include "or_exit.h"

namespace curvegp {
namespace {

struct Arguments {
  std::string method;
  std::string request_file;
  std::optional<Client> client = {};
};

template <typename Request, typename Response, typename Local>
void Offer(const Arguments& arguments, const std::string& method, Local local,
           absl::StatusOr<Response> (Client::*remote)(const Request&) const) {
  if (method != arguments.method) return;
  Request request;
  if (std::ifstream file(arguments.request_file); !file || !request.ParseFromIstream(&file)) {
    OrExit(InvalidArgument("the file is not a {}", request.GetTypeName()));
  }
  const auto time = [=, client = arguments.client](benchmark::State& state) {
    while (state.KeepRunning()) {
      Response response;
      OrExit(client ? ((*client).*remote)(request).status() : local(request, response, nullptr));
    }
  };
  benchmark::RegisterBenchmark(method.c_str(), time)->UseRealTime();
}

void Run(const Arguments& arguments) {
  OrExit(PrepareBlas());
  const auto needs_server = [](auto&&...) { return absl::InvalidArgumentError("name a server"); };
  Offer(arguments, "Predict", needs_server, &Client::Predict);
  Offer(arguments, "Suggest", needs_server, &Client::Suggest);
  Offer(arguments, "ArcLength", wire::ArcLength, &Client::ArcLength);
  Offer(arguments, "Krige", wire::Krige, &Client::Krige);
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 3 && argc != 4) return 2;
  curvegp::Arguments arguments{argv[1], argv[2]};
  if (argc == 4) arguments.client = curvegp::OrExit(curvegp::Client::Connect(argv[3]));
  curvegp::Run(arguments);
}
