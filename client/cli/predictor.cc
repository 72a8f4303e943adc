#include "curvegp/client/cli/predictor.h"

#include "curvegp/client/client.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/model_file.h"
#include "curvegp/wire/describe.h"
#include "curvegp/wire/predict.h"

namespace curvegp::cli {

absl::StatusOr<Predictor> LocalPredictor(const std::string& path) {
  CURVEGP_ASSIGN_OR_RETURN(const StoredModel stored, LoadModel(path));
  Predictor predictor;
  wire::Describe(stored.model, predictor.description);
  predictor.predict =
      [stored](const v1::PredictRequest& request) -> absl::StatusOr<v1::PredictResponse> {
    v1::PredictResponse response;
    response.mutable_model()->set_fingerprint(stored.fingerprint);
    CURVEGP_RETURN_IF_ERROR(wire::Predict(stored.model, request, response));
    return response;
  };
  return predictor;
}

absl::StatusOr<Predictor> RemotePredictor(const ServerFlags& server, const std::string& model,
                                          const std::string& version) {
  CURVEGP_ASSIGN_OR_RETURN(const Client client, Client::Connect(server.address, server.options));
  v1::GetModelRequest request;
  request.set_model(model);
  request.set_version(version);
  Predictor predictor;
  CURVEGP_ASSIGN_OR_RETURN(predictor.description, client.GetModel(request));
  predictor.predict = [client](const v1::PredictRequest& batch) { return client.Predict(batch); };
  return predictor;
}

}  // namespace curvegp::cli
