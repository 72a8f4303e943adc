// A model to ask, in a file or on a server. Both answer through the same messages.
#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/client/cli/server_flags.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/v1/description.pb.h"
#include "curvegp/v1/prediction.pb.h"
#include "curvegp/v1/suggestion.pb.h"

namespace curvegp::cli {

struct Predictor {
  // Belongs to the arena, where its many small parts cost least.
  using Response = absl::StatusOr<const v1::PredictResponse*>;

  v1::GetModelResponse description;
  // Thread-safe.
  std::function<Response(const v1::PredictRequest&, google::protobuf::Arena&)> predict;
  std::function<absl::StatusOr<v1::SuggestResponse>(const v1::SuggestRequest&)> suggest;
};

absl::StatusOr<Predictor> LocalPredictor(const std::string& path);
absl::StatusOr<Predictor> RemotePredictor(const ServerFlags& server, const std::string& model,
                                          const std::string& version);

// A bad cell fails its sample, and a missing column the command.
absl::Status FillCovariates(const v1::GetModelResponse& model, Record& record);

}  // namespace curvegp::cli
