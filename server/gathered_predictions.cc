#include "curvegp/server/gathered_predictions.h"

#include "curvegp/core/status.h"
#include "curvegp/v1/prediction.pb.h"

namespace curvegp::server {
namespace {

using google::protobuf::Arena;

const v1::PredictRequest& AsRequest(const Proto& message) {
  return static_cast<const v1::PredictRequest&>(message);
}

// In every field but the samples.
bool Alike(const Proto& first, const Proto& second) {
  const v1::PredictRequest& a = AsRequest(first);
  const v1::PredictRequest& b = AsRequest(second);
  return a.model() == b.model() && a.version() == b.version() && a.level() == b.level();
}

absl::Status Answer(const Method& predict, std::span<const Proto* const> requests,
                    std::span<Proto* const> responses, Answering& answering) {
  if (requests.size() == 1) return predict.answer(*requests[0], *responses[0], answering);
  Arena arena;
  auto& batch = *v1::PredictRequest::default_instance().New(&arena);
  auto& answers = *v1::PredictResponse::default_instance().New(&arena);
  for (const Proto* request : requests) batch.MergeFrom(AsRequest(*request));
  CURVEGP_RETURN_IF_ERROR(predict.answer(batch, answers, answering));
  auto result = answers.results().begin();
  for (size_t i = 0; i < requests.size(); ++i) {
    auto& response = static_cast<v1::PredictResponse&>(*responses[i]);
    *response.mutable_model() = answers.model();
    for (int n = AsRequest(*requests[i]).samples_size(); n > 0; --n) {
      *response.add_results() = *result++;
    }
  }
  return absl::OkStatus();
}

}  // namespace

Gathering GatherPredictions(const Method& predict) {
  return {.alike = Alike, .answer = std::bind_front(Answer, std::cref(predict))};
}

}  // namespace curvegp::server
