// A model to ask, in a file or on a server. Both answer through the same messages.
#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/client/cli/server_flags.h"
#include "curvegp/v1/description.pb.h"
#include "curvegp/v1/prediction.pb.h"

namespace curvegp::cli {

struct Predictor {
  // Belongs to the arena, where its many small parts cost least.
  using Response = absl::StatusOr<const v1::PredictResponse*>;

  v1::GetModelResponse description;
  // Thread-safe.
  std::function<Response(const v1::PredictRequest&, google::protobuf::Arena&)> predict;
};

absl::StatusOr<Predictor> LocalPredictor(const std::string& path);
absl::StatusOr<Predictor> RemotePredictor(const ServerFlags& server, const std::string& model,
                                          const std::string& version);

}  // namespace curvegp::cli
