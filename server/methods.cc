#include "curvegp/server/methods.h"

#include "curvegp/core/status.h"
#include "curvegp/core/version.h"
#include "curvegp/server/audit_lines.h"
#include "curvegp/server/gathered_predictions.h"
#include "curvegp/v1/service.pb.h"
#include "curvegp/wire/arc_length.h"
#include "curvegp/wire/components.h"
#include "curvegp/wire/coupled.h"
#include "curvegp/wire/describe.h"
#include "curvegp/wire/inference/inputs.h"
#include "curvegp/wire/inference/outputs.h"
#include "curvegp/wire/kriging.h"
#include "curvegp/wire/limits.h"
#include "curvegp/wire/predict_demand.h"
#include "curvegp/wire/suggest.h"

namespace curvegp::server {
namespace {

namespace oip = inference;
using wire::Demand;

constexpr auto kSmall = [](const Proto&) { return Demand(); };

// The demand of a call about one model. One about no model is refused at once.
template <typename Of>
auto AboutModel(const Repository& models, Of demand_of) {
  return [&models, demand_of](const auto& request) {
    const absl::StatusOr<ModelHandle> served = models.Find(request.model(), request.version());
    return served.ok() ? demand_of((*served)->model, request) : Demand();
  };
}

void Identify(const ServedModel& served, v1::ModelVersion& message) {
  message.set_name(served.file.name);
  message.set_version(served.file.version);
  message.set_fingerprint(served.fingerprint);
}

void Count(const v1::PredictResponse& response, const ModelMetrics& metrics) {
  int failures = 0;
  int outliers = 0;
  for (const v1::SampleResult& result : response.results()) {
    failures += result.has_error();
    outliers += result.prediction().novelty().outlier();
  }
  metrics.samples.Increment(response.results_size() - failures);
  if (failures > 0) metrics.failed_samples.Increment(failures);
  if (outliers > 0) metrics.outliers.Increment(outliers);
}

absl::Status PredictWith(const ServedModel& served, const v1::PredictRequest& request,
                         v1::PredictResponse& response, Answering& answering) {
  CURVEGP_RETURN_IF_ERROR(wire::Predict(served.model, request, response, answering.abandoned));
  Identify(served, *response.mutable_model());
  Count(response, served.metrics);
  served.drift->Observe(response);
  if (answering.audit_lines)
    AppendAuditLines(response, wire::LevelOf(request), *answering.audit_lines);
  return absl::OkStatus();
}

void AddPredict(const Repository& models, Dispatcher& dispatcher) {
  const auto demand = AboutModel(models, wire::PredictDemand);
  const auto answer = [&models](const v1::PredictRequest& request, v1::PredictResponse& response,
                                Answering& answering) {
    CURVEGP_ASSIGN_OR_RETURN(const auto served, models.Find(request.model(), request.version()));
    return PredictWith(*served, request, response, answering);
  };
  Method& predict = dispatcher.Add<v1::PredictRequest, v1::PredictResponse>(demand, answer);
  predict.gathering = GatherPredictions(predict);
  dispatcher.Add<v1::PredictStreamRequest, v1::PredictStreamResponse>(
      [demand](const auto& message) { return demand(message.request()); },
      [answer](const auto& message, auto& reply, Answering& answering) {
        return answer(message.request(), *reply.mutable_response(), answering);
      });
}

void AddDescriptions(const Repository& models, Dispatcher& dispatcher) {
  dispatcher.Add<v1::ListModelsRequest, v1::ListModelsResponse>(
      kSmall, [&models](const auto&, auto& response, Answering&) {
        for (const ModelHandle& served : models.All()) Identify(*served, *response.add_models());
        return absl::OkStatus();
      });
  dispatcher.Add<v1::GetModelRequest, v1::GetModelResponse>(
      kSmall, [&models](const auto& request, auto& response, Answering&) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served,
                                 models.Find(request.model(), request.version()));
        Identify(*served, *response.mutable_model());
        wire::Describe(served->model, response);
        return absl::OkStatus();
      });
  const auto study = AboutModel(models, [](const Model& model, const Proto& request) {
    return Demand{kBulkCost, wire::StudyMemory(model, request.ByteSizeLong())};
  });
  dispatcher.Add<v1::ExplainRequest, v1::ExplainResponse>(
      study, [&models](const auto& request, auto& response, Answering& answering) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served,
                                 models.Find(request.model(), request.version()));
        Identify(*served, *response.mutable_model());
        return wire::Explain(served->model, request, response, answering.abandoned);
      });
  dispatcher.Add<v1::SuggestRequest, v1::SuggestResponse>(
      study, [&models](const auto& request, auto& response, Answering& answering) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served,
                                 models.Find(request.model(), request.version()));
        Identify(*served, *response.mutable_model());
        return wire::Suggest(served->model, request, response, answering.abandoned);
      });
}

// A call that fits a model of its own, in `memory(request)` bytes that include its answer.
template <typename Request, typename Response, typename Memory>
void AddFit(absl::Status (*answer)(const Request&, Response&, const Cancelled&), Memory memory,
            Dispatcher& dispatcher) {
  dispatcher.Add<Request, Response>(
      [memory](const Request& request) {
        return Demand{kBulkCost, memory(request)};
      },
      [answer](const Request& request, Response& response, Answering& answering) {
        return WithThreads(wire::kMostThreadsOfAFit,
                           [&] { return answer(request, response, answering.abandoned); });
      });
}

void AddProcesses(Dispatcher& dispatcher) {
  const auto of_network = [](const auto& request) {
    return wire::WorkingMemory(request.network());
  };
  AddFit(wire::ArcLength, wire::ArcLengthMemory, dispatcher);
  AddFit(wire::Krige, wire::KrigingMemory, dispatcher);
  AddFit(wire::FindPatterns, of_network, dispatcher);
  AddFit(wire::PredictSites, of_network, dispatcher);
  AddFit(wire::ValidateSites, of_network, dispatcher);
  AddFit(wire::Components, wire::ComponentsMemory, dispatcher);
}

void AddMetadata(const Repository& models, Dispatcher& dispatcher) {
  dispatcher.Add<oip::ServerMetadataRequest, oip::ServerMetadataResponse>(
      kSmall, [](const auto&, auto& response, Answering&) {
        response.set_name("curvegp");
        response.set_version(std::string(Version()));
        response.add_extensions("binary_tensor_data");
        return absl::OkStatus();
      });
  dispatcher.Add<oip::ModelMetadataRequest, oip::ModelMetadataResponse>(
      kSmall, [&models](const auto& request, auto& response, Answering&) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served, models.Find(request.name(), request.version()));
        response.set_name(request.name());
        response.set_platform("curvegp_cgp");
        for (const ModelHandle& other : models.Versions(request.name())) {
          if (!other->file.version.empty()) response.add_versions(other->file.version);
        }
        wire::DescribeInputs(served->model.info(), response);
        wire::DescribeOutputs(served->model.info(), response);
        return absl::OkStatus();
      });
}

absl::Status Infer(const ServedModel& served, const oip::ModelInferRequest& request,
                   oip::ModelInferResponse& response, Answering& answering) {
  google::protobuf::Arena arena;
  auto& batch = *v1::PredictRequest::default_instance().New(&arena);
  auto& answers = *v1::PredictResponse::default_instance().New(&arena);
  CURVEGP_RETURN_IF_ERROR(wire::FromTensors(served.model.info(), request, batch));
  CURVEGP_RETURN_IF_ERROR(PredictWith(served, batch, answers, answering));
  return wire::ToTensors(served.model.info(), request, answers, response);
}

void AddInfer(const Repository& models, Dispatcher& dispatcher) {
  const auto find = [&models](const oip::ModelInferRequest& request) {
    return models.Find(request.model_name(), request.model_version());
  };
  dispatcher.Add<oip::ModelInferRequest, oip::ModelInferResponse>(
      [find](const auto& request) {
        const absl::StatusOr<ModelHandle> served = find(request);
        return served.ok() ? wire::InferDemand((*served)->model, request) : Demand();
      },
      [find](const auto& request, auto& response, Answering& answering) {
        CURVEGP_ASSIGN_OR_RETURN(const ModelHandle served, find(request));
        return Infer(*served, request, response, answering);
      });
}

}  // namespace

void AddPredictionMethods(const Repository& repository, Dispatcher& dispatcher) {
  AddPredict(repository, dispatcher);
  AddDescriptions(repository, dispatcher);
  AddProcesses(dispatcher);
}

void AddInferenceMethods(const Repository& repository, Dispatcher& dispatcher) {
  AddMetadata(repository, dispatcher);
  AddInfer(repository, dispatcher);
}

}  // namespace curvegp::server
