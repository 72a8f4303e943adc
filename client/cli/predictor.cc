#include "curvegp/client/cli/predictor.h"

#include "curvegp/client/client.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/model_file.h"
#include "curvegp/wire/describe.h"
#include "curvegp/wire/predict.h"
#include "curvegp/wire/suggest.h"

namespace curvegp::cli {

using google::protobuf::Arena;

absl::StatusOr<Predictor> LocalPredictor(const std::string& path) {
  CURVEGP_ASSIGN_OR_RETURN(const StoredModel stored, LoadModel(path));
  Predictor predictor;
  wire::Describe(stored.model, predictor.description);
  predictor.predict = [stored](const v1::PredictRequest& request,
                               Arena& arena) -> Predictor::Response {
    auto& response = *v1::PredictResponse::default_instance().New(&arena);
    response.mutable_model()->set_fingerprint(stored.fingerprint);
    CURVEGP_RETURN_IF_ERROR(wire::Predict(stored.model, request, response));
    return &response;
  };
  predictor.suggest =
      [stored](const v1::SuggestRequest& request) -> absl::StatusOr<v1::SuggestResponse> {
    v1::SuggestResponse response;
    CURVEGP_RETURN_IF_ERROR(wire::Suggest(stored.model, request, response));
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
  predictor.predict = [client](const v1::PredictRequest& batch,
                               Arena& arena) -> Predictor::Response {
    CURVEGP_ASSIGN_OR_RETURN(v1::PredictResponse response, client.Predict(batch));
    auto* owned = new v1::PredictResponse(std::move(response));
    arena.Own(owned);
    return owned;
  };
  predictor.suggest = [client](const v1::SuggestRequest& asked) { return client.Suggest(asked); };
  return predictor;
}

absl::Status FillCovariates(const v1::GetModelResponse& model, Record& record) {
  for (const std::string& name : model.covariates()) {
    if (!record.status.ok()) break;
    const absl::StatusOr<std::optional<double>> value = record.Number(name);
    if (absl::IsNotFound(value.status())) return value.status();
    if (!value.ok()) {
      record.status = value.status();
    } else if (*value) {
      record.sample.covariates[name] = **value;
    }
  }
  return absl::OkStatus();
}

}  // namespace curvegp::cli
