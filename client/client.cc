#include "curvegp/client/client.h"

#include <vector>

#include "curvegp/client/channel.h"

namespace curvegp {
namespace {

constexpr int kSplitBatchAttempts = 3;

// The index past the last sample of each call.
std::vector<int> PartEnds(const v1::PredictRequest& request, int most_samples, size_t most_bytes) {
  std::vector<int> ends;
  int count = 0;
  size_t bytes = 0;
  for (int i = 0; i < request.samples_size(); ++i) {
    const size_t size = request.samples(i).ByteSizeLong();
    if (count > 0 && (count >= most_samples || bytes + size > most_bytes)) {
      ends.push_back(i);
      count = 0;
      bytes = 0;
    }
    ++count;
    bytes += size;
  }
  ends.push_back(request.samples_size());
  return ends;
}

// Pins the version that answered first. Aborted if it is withdrawn or overwritten meanwhile.
absl::StatusOr<v1::PredictResponse> PredictInParts(const Channel& channel,
                                                   const v1::PredictRequest& request,
                                                   const std::vector<int>& ends) {
  v1::PredictRequest part;
  part.set_model(request.model());
  part.set_version(request.version());
  part.set_level(request.level());
  v1::PredictResponse whole;
  int begin = 0;
  for (const int end : ends) {
    part.mutable_samples()->Assign(request.samples().begin() + begin,
                                   request.samples().begin() + end);
    absl::StatusOr<v1::PredictResponse> answer = channel.Call(&Stub::Predict, part);
    if (begin > 0 && (answer.ok() ? answer->model().fingerprint() != whole.model().fingerprint()
                                  : absl::IsNotFound(answer.status()))) {
      return absl::AbortedError("the model kept changing during the batch. Send it again.");
    }
    if (!answer.ok()) return answer.status();
    *whole.mutable_model() = answer->model();
    part.set_version(answer->model().version());
    for (v1::SampleResult& result : *answer->mutable_results()) {
      *whole.add_results() = std::move(result);
    }
    begin = end;
  }
  return whole;
}

absl::StatusOr<v1::PredictResponse> PredictFromOneVersion(const Channel& channel,
                                                          const v1::PredictRequest& request,
                                                          const std::vector<int>& ends) {
  if (ends.size() == 1) return channel.Call(&Stub::Predict, request);
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<v1::PredictResponse> response = PredictInParts(channel, request, ends);
    if (!absl::IsAborted(response.status()) || attempt == kSplitBatchAttempts) return response;
  }
}

}  // namespace

absl::StatusOr<Client> Client::Connect(const std::string& address, const ClientOptions& options) {
  if (absl::Status status = CheckOptions(address, options); !status.ok()) return status;
  return Client(std::make_shared<const Channel>(address, options));
}

absl::StatusOr<v1::PredictResponse> Client::Predict(const v1::PredictRequest& request) const {
  // Only the server knows how large its answers are, and it refuses before it works.
  for (int most = channel_->options().max_samples_per_call;; most /= 2) {
    const std::vector<int> ends = PartEnds(request, most, channel_->options().max_bytes_per_call);
    absl::StatusOr<v1::PredictResponse> response = PredictFromOneVersion(*channel_, request, ends);
    if (!absl::IsOutOfRange(response.status()) || most <= 1) return response;
  }
}

absl::StatusOr<PredictionStream> Client::PredictStream() const {
  return PredictionStream::Open(channel_);
}

absl::StatusOr<v1::ListModelsResponse> Client::ListModels() const {
  return channel_->Call(&Stub::ListModels, v1::ListModelsRequest());
}

absl::StatusOr<v1::GetModelResponse> Client::GetModel(const v1::GetModelRequest& request) const {
  return channel_->Call(&Stub::GetModel, request);
}

absl::StatusOr<v1::ExplainResponse> Client::Explain(const v1::ExplainRequest& request) const {
  return channel_->Call(&Stub::Explain, request);
}

absl::StatusOr<v1::SuggestResponse> Client::Suggest(const v1::SuggestRequest& request) const {
  return channel_->Call(&Stub::Suggest, request);
}

absl::StatusOr<v1::ComponentsResponse> Client::Components(
    const v1::ComponentsRequest& request) const {
  return channel_->Call(&Stub::Components, request);
}

absl::StatusOr<v1::ArcLengthResponse> Client::ArcLength(const v1::ArcLengthRequest& request) const {
  return channel_->Call(&Stub::ArcLength, request);
}

absl::StatusOr<v1::KrigeResponse> Client::Krige(const v1::KrigeRequest& request) const {
  return channel_->Call(&Stub::Krige, request);
}

absl::StatusOr<v1::FindPatternsResponse> Client::FindPatterns(
    const v1::FindPatternsRequest& request) const {
  return channel_->Call(&Stub::FindPatterns, request);
}

absl::StatusOr<v1::PredictSitesResponse> Client::PredictSites(
    const v1::PredictSitesRequest& request) const {
  return channel_->Call(&Stub::PredictSites, request);
}

absl::StatusOr<v1::ValidateSitesResponse> Client::ValidateSites(
    const v1::ValidateSitesRequest& request) const {
  return channel_->Call(&Stub::ValidateSites, request);
}

absl::Status ToStatus(const v1::Failure& failure) {
  return {static_cast<absl::StatusCode>(failure.code()), failure.message()};
}

}  // namespace curvegp
