// The C++ client, against a real server in this process.
#include "curvegp/client/client.h"

#include "curvegp/server/server.h"
#include "curvegp/wire/samples.h"
#include "tests/served_models.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

class ClientTest : public testing::Test {
 protected:
  void SetUp() override {
    folder_.Write("m.cgp", small_.file);
    ASSERT_OK_AND_ASSIGN(server_, Start());
    request_.set_model("m");
    for (const Sample& sample : small_.samples) wire::Write(sample, *request_.add_samples());
  }

  absl::StatusOr<std::unique_ptr<server::Server>> Start() const {
    return server::Server::Start({.repository = {.folder = folder_.path()},
                                  .poll = server::Seconds(0.001),
                                  .listen = "127.0.0.1:0",
                                  .max_message_bytes = 64 * 1024});
  }

  Client Connect(const ClientOptions& options = {}) const {
    return Client::Connect(server_->grpc_address().ToString(), options).value();
  }

  void ExpectAnswersOf(const SmallModel& model, const v1::PredictResponse& response) const {
    EXPECT_EQ(response.model().fingerprint(), model.fingerprint);
    ASSERT_EQ(response.results_size(), request_.samples_size());
    for (int i = 0; i < response.results_size(); ++i) {
      const Sample& sample = small_.samples[i % small_.samples.size()];
      EXPECT_EQ(response.results(i).id(), sample.id);
      EXPECT_EQ(response.results(i).prediction().targets(0).estimate().mean(),
                MeanOf(model.model, sample));
    }
  }

  const SmallModel& small_ = SmallModelOfSeed(1);
  ScratchFolder folder_;
  std::unique_ptr<server::Server> server_;
  v1::PredictRequest request_;
};

TEST_F(ClientTest, SplitsABatchByCountOrBySize) {
  for (int i = 0; i < 2; ++i) request_.MergeFrom(v1::PredictRequest(request_));
  ASSERT_GT(request_.ByteSizeLong(), 64 * 1024);
  for (const ClientOptions& options :
       {ClientOptions{.max_samples_per_call = 7}, ClientOptions{.max_bytes_per_call = 30'000}}) {
    ASSERT_OK_AND_ASSIGN(const v1::PredictResponse response, Connect(options).Predict(request_));
    ExpectAnswersOf(small_, response);
  }
}

TEST_F(ClientTest, NeverMixesVersionsWithinASplitBatch) {
  const SmallModel& other = SmallModelOfSeed(2);
  const std::jthread swapper([&](const std::stop_token& stop) {
    for (bool odd = true; !stop.stop_requested(); odd = !odd) {
      std::filesystem::rename(folder_.Write(".new", (odd ? other : small_).file),
                              folder_.path() / "m.cgp");
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  });
  const Client client = Connect({.max_samples_per_call = 10});
  for (int answered = 0; answered < 50;) {
    const absl::StatusOr<v1::PredictResponse> response = client.Predict(request_);
    if (absl::IsAborted(response.status())) continue;
    ASSERT_OK(response);
    ExpectAnswersOf(response->model().fingerprint() == other.fingerprint ? other : small_,
                    *response);
    ++answered;
  }
}

TEST_F(ClientTest, StreamsRequestsAndTheirErrors) {
  ASSERT_OK_AND_ASSIGN(PredictionStream stream, Connect().PredictStream());
  ASSERT_TRUE(stream.Send({}));
  ASSERT_TRUE(stream.Send(request_));
  stream.CloseSend();
  v1::PredictStreamResponse reply;
  ASSERT_TRUE(stream.Receive(reply));
  EXPECT_TRUE(Fails(ToStatus(reply.error()), absl::StatusCode::kNotFound, "no model"));
  ASSERT_TRUE(stream.Receive(reply));
  ExpectAnswersOf(small_, reply.response());
  EXPECT_FALSE(stream.Receive(reply));
  EXPECT_OK(stream.Finish());
}

TEST_F(ClientTest, HonoursItsDeadline) {
  ASSERT_OK_AND_ASSIGN(const auto silent, server::Listener::Open({.host = "127.0.0.1"}));
  ASSERT_OK_AND_ASSIGN(
      const Client client,
      Client::Connect(silent->address().ToString(), {.timeout = std::chrono::milliseconds(50)}));
  EXPECT_TRUE(
      Fails(client.Predict(request_), absl::StatusCode::kDeadlineExceeded, "did not answer"));
}

TEST_F(ClientTest, NamesFaultsInItsOptions) {
  EXPECT_TRUE(Refused(Client::Connect("http://127.0.0.1:1"), "HOST:PORT"));
  EXPECT_TRUE(Refused(Client::Connect("127.0.0.1:1", {.cert_file = "a.pem"}), "key"));
  EXPECT_TRUE(Fails(Client::Connect("127.0.0.1:1", {.ca_file = "absent.pem"}),
                    absl::StatusCode::kNotFound, "absent.pem"));
  EXPECT_TRUE(Refused(Connect({.token_file = folder_.Write("token", "two words")}).ListModels(),
                      "without spaces"));
}

}  // namespace
}  // namespace curvegp
