// Every lane and kind of gRPC call at once, for ThreadSanitizer above all.
#include <atomic>
#include <fstream>

#include "curvegp/client/client.h"
#include "curvegp/server/server.h"
#include "curvegp/wire/samples.h"
#include "tests/served_models.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

using std::chrono::milliseconds;

v1::PredictRequest Batch(const SmallModel& small, int samples) {
  v1::PredictRequest request;
  request.set_model("m");
  for (int i = 0; i < samples; ++i) wire::Write(small.samples[0], *request.add_samples());
  return request;
}

absl::StatusOr<v1::PredictResponse> PredictOnAStream(const Client& client,
                                                     const v1::PredictRequest& request) {
  CURVEGP_ASSIGN_OR_RETURN(PredictionStream stream, client.PredictStream());
  v1::PredictStreamResponse reply;
  if (stream.Send(request) && stream.Receive(reply) && reply.has_response())
    return reply.response();
  return absl::UnavailableError("no answer");
}

TEST(Server, AuditsEveryAnswerWhileCallersLeaveModelsChangeAndItStops) {
  const SmallModel& small = SmallModelOfSeed(1);
  const ScratchFolder folder;
  folder.Write("m.cgp", small.file);
  const std::string audit = folder.path() / "audit";
  ASSERT_OK_AND_ASSIGN(auto server, server::Server::Start({.repository = {.folder = folder.path()},
                                                           .poll = server::Seconds(0.001),
                                                           .listen = "127.0.0.1:0",
                                                           .audit_log = audit,
                                                           .threads = 2}));
  const std::string address = server->grpc_address().ToString();
  const double mean = MeanOf(small.model, small.samples[0]);
  std::array<std::atomic<int>, 4> calls = {};
  std::atomic<int> answered = 0;
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 8; ++caller) {
    callers.emplace_back([&, caller](const std::stop_token& stop) {
      const int kind = caller % 4;
      const v1::PredictRequest request = Batch(small, std::array{1, 1, 100, 2000}[kind]);
      const Client client =
          *Client::Connect(address, {.timeout = milliseconds(caller < 6 ? 60'000 : 5)});
      v1::ExplainRequest explain;
      explain.set_model("m");
      while (!stop.stop_requested()) {
        if (kind == 2) client.Explain(explain).IgnoreError();
        const auto response =
            kind == 1 ? PredictOnAStream(client, request) : client.Predict(request);
        if (!response.ok()) continue;
        EXPECT_EQ(response->results().rbegin()->prediction().targets(0).estimate().mean(), mean);
        answered += response->results_size();
        ++calls[kind];
      }
    });
  }
  while (std::ranges::any_of(calls, [](const std::atomic<int>& count) { return count < 5; })) {
    std::filesystem::rename(folder.Write(".new", small.file), folder.path() / "m.cgp");
    std::this_thread::sleep_for(milliseconds(20));
  }
  for (std::jthread& caller : callers) caller.request_stop();
  server.reset();
  callers.clear();
  std::ifstream lines(audit);
  EXPECT_GE(std::count(std::istreambuf_iterator<char>(lines), {}, '\n'), answered);
}

}  // namespace
}  // namespace curvegp
