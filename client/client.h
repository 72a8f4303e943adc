// The client of curvegp-server.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/client/client_options.h"
#include "curvegp/client/prediction_stream.h"
#include "curvegp/v1/service.pb.h"

namespace curvegp {

class Channel;

// Calls go to the replicas in turn, and are retried while a replica is down, restarting or
// overloaded. Cheap to copy, and any number of threads may use it at once.
class Client {
 public:
  // `address` is HOST:PORT, where every address of the host is a replica, or several IPV4:PORT
  // with commas between them. Only the options are checked here: the first call connects.
  static absl::StatusOr<Client> Connect(const std::string& address,
                                        const ClientOptions& options = {});

  // Takes a batch of any size. All its answers come from one version of the model: Aborted if
  // that version is replaced again and again while the parts of a split batch are under way.
  absl::StatusOr<v1::PredictResponse> Predict(const v1::PredictRequest& request) const;

  // A stream has no deadline and is not retried.
  absl::StatusOr<PredictionStream> PredictStream() const;

  absl::StatusOr<v1::ListModelsResponse> ListModels() const;
  absl::StatusOr<v1::GetModelResponse> GetModel(const v1::GetModelRequest& request) const;
  absl::StatusOr<v1::ExplainResponse> Explain(const v1::ExplainRequest& request) const;
  absl::StatusOr<v1::SuggestResponse> Suggest(const v1::SuggestRequest& request) const;

  absl::StatusOr<v1::ComponentsResponse> Components(const v1::ComponentsRequest& request) const;
  absl::StatusOr<v1::ArcLengthResponse> ArcLength(const v1::ArcLengthRequest& request) const;
  absl::StatusOr<v1::KrigeResponse> Krige(const v1::KrigeRequest& request) const;

  absl::StatusOr<v1::FindPatternsResponse> FindPatterns(
      const v1::FindPatternsRequest& request) const;
  absl::StatusOr<v1::PredictSitesResponse> PredictSites(
      const v1::PredictSitesRequest& request) const;
  absl::StatusOr<v1::ValidateSitesResponse> ValidateSites(
      const v1::ValidateSitesRequest& request) const;

 private:
  explicit Client(std::shared_ptr<const Channel> channel) : channel_(std::move(channel)) {}

  std::shared_ptr<const Channel> channel_;
};

// The error of one sample, or of one request on a stream.
absl::Status ToStatus(const v1::Failure& failure);

}  // namespace curvegp
