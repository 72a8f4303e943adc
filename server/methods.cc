#include "curvegp/server/methods.h"

#include "curvegp/core/status.h"
#include "curvegp/core/version.h"
#include "curvegp/server/gathered_predictions.h"
#include "curvegp/server/memory_budget.h"
#include "curvegp/v1/service.pb.h"
#include "curvegp/wire/arc_length.h"
#include "curvegp/wire/components.h"
#include "curvegp/wire/coupled.h"
#include "curvegp/wire/describe.h"
#include "curvegp/wire/inference/inputs.h"
#include "curvegp/wire/inference/outputs.h"
#include "curvegp/wire/kriging.h"
#include "curvegp/wire/suggest.h"

namespace curvegp::server {
namespace {

namespace oip = inference;
using wire::Abandoned;

template <size_t kCost>
constexpr auto kFixed = [](const Proto&) { return kCost; };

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
                         v1::PredictResponse& response, const Abandoned& abandoned) {
  CURVEGP_RETURN_IF_ERROR(wire::Predict(served.model, request, response, abandoned));
  Identify(served, *response.mutable_model());
  Count(response, served.metrics);
  return absl::OkStatus();
}

void AddPredict(const Repository& models, Dispatcher& dispatcher) {
  const auto cost = [&models](const v1::PredictRequest& request) {
    const absl::StatusOr<ModelHandle> served = models.Find(request.model(), request.version());
    return served.ok() ? wire::PredictCost((*served)->model, request) : 0;
  };
  const auto answer = [&models](const v1::PredictRequest& request, v1::PredictResponse& response,
                                const Abandoned& abandoned) {
    CURVEGP_ASSIGN_OR_RETURN(const auto served, models.Find(request.model(), request.version()));
    return PredictWith(*served, request, response, abandoned);
  };
  Method& predict = dispatcher.Add<v1::PredictRequest, v1::PredictResponse>(cost, answer);
  predict.gathering = GatherPredictions(predict);
  dispatcher.Add<v1::PredictStreamRequest, v1::PredictStreamResponse>(
      [cost](const auto& message) { return cost(message.request()); },
      [answer](const auto& message, auto& reply, const Abandoned& abandoned) {
        return answer(message.request(), *reply.mutable_response(), abandoned);
      });
}

void AddDescriptions(const Repository& models, Dispatcher& dispatcher) {
  dispatcher.Add<v1::ListModelsRequest, v1::ListModelsResponse>(
      kFixed<kInlineCost>, [&models](const auto&, auto& response, const Abandoned&) {
        for (const ModelHandle& served : models.All()) Identify(*served, *response.add_models());
        return absl::OkStatus();
      });
  dispatcher.Add<v1::GetModelRequest, v1::GetModelResponse>(
      kFixed<kInlineCost>, [&models](const auto& request, auto& response, const Abandoned&) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served,
                                 models.Find(request.model(), request.version()));
        Identify(*served, *response.mutable_model());
        wire::Describe(served->model, response);
        return absl::OkStatus();
      });
  dispatcher.Add<v1::ExplainRequest, v1::ExplainResponse>(
      kFixed<kBulkCost>, [&models](const auto& request, auto& response, const Abandoned&) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served,
                                 models.Find(request.model(), request.version()));
        Identify(*served, *response.mutable_model());
        return wire::Explain(served->model, request, response);
      });
  dispatcher.Add<v1::SuggestRequest, v1::SuggestResponse>(
      kFixed<kBulkCost>,
      [&models](const auto& request, auto& response, const Abandoned& abandoned) {
        CURVEGP_ASSIGN_OR_RETURN(const auto served,
                                 models.Find(request.model(), request.version()));
        Identify(*served, *response.mutable_model());
        return wire::Suggest(served->model, request, response, abandoned);
      });
}

// A fit holds a few square matrices, and the quadrature up to 8,000 panels for each observed value.
size_t WorkingMemory(const google::protobuf::RepeatedPtrField<v1::Observation>& observations) {
  const size_t count = observations.size();
  const size_t outputs = count > 0 ? observations[0].values_size() : 0;
  return 40 * count * count + count * outputs * kMebibyte / 2;
}

size_t WorkingMemory(const v1::ComponentsRequest& request) {
  return wire::ComponentsMemory(request);
}

size_t WorkingMemory(const auto& request) {
  if constexpr (requires { request.network(); }) {
    return wire::WorkingMemory(request.network());
  } else {
    return WorkingMemory(request.observations());
  }
}

// A call that fits a model of its own.
template <typename Request, typename Response>
void AddFit(absl::Status (*answer)(const Request&, Response&, const Abandoned&),
            const std::shared_ptr<MemoryBudget>& budget, Dispatcher& dispatcher) {
  dispatcher.Add<Request, Response>(
      kFixed<kBulkCost>,
      [budget, answer](const Request& request, Response& response, const Abandoned& abandoned) {
        return budget->Run(WorkingMemory(request), abandoned,
                           [&] { return answer(request, response, abandoned); });
      });
}

void AddProcesses(Dispatcher& dispatcher) {
  const auto budget = std::make_shared<MemoryBudget>(1536 * kMebibyte, Seconds(10));
  AddFit(wire::ArcLength, budget, dispatcher);
  AddFit(wire::Krige, budget, dispatcher);
  AddFit(wire::FindPatterns, budget, dispatcher);
  AddFit(wire::PredictSites, budget, dispatcher);
  AddFit(wire::ValidateSites, budget, dispatcher);
  AddFit(wire::Components, budget, dispatcher);
}

void AddMetadata(const Repository& models, Dispatcher& dispatcher) {
  dispatcher.Add<oip::ServerMetadataRequest, oip::ServerMetadataResponse>(
      kFixed<kInlineCost>, [](const auto&, auto& response, const Abandoned&) {
        response.set_name("curvegp");
        response.set_version(std::string(Version()));
        response.add_extensions("binary_tensor_data");
        return absl::OkStatus();
      });
  dispatcher.Add<oip::ModelMetadataRequest, oip::ModelMetadataResponse>(
      kFixed<kInlineCost>, [&models](const auto& request, auto& response, const Abandoned&) {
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
                   oip::ModelInferResponse& response, const Abandoned& abandoned) {
  google::protobuf::Arena arena;
  auto& batch = *google::protobuf::Arena::CreateMessage<v1::PredictRequest>(&arena);
  auto& answers = *google::protobuf::Arena::CreateMessage<v1::PredictResponse>(&arena);
  CURVEGP_RETURN_IF_ERROR(wire::FromTensors(served.model.info(), request, batch));
  CURVEGP_RETURN_IF_ERROR(PredictWith(served, batch, answers, abandoned));
  return wire::ToTensors(served.model.info(), request, answers, response);
}

void AddInfer(const Repository& models, Dispatcher& dispatcher) {
  const auto find = [&models](const oip::ModelInferRequest& request) {
    return models.Find(request.model_name(), request.model_version());
  };
  dispatcher.Add<oip::ModelInferRequest, oip::ModelInferResponse>(
      [find](const auto& request) {
        const absl::StatusOr<ModelHandle> served = find(request);
        return served.ok() ? wire::InferCost((*served)->model, request) : 0;
      },
      [find](const auto& request, auto& response, const Abandoned& abandoned) {
        CURVEGP_ASSIGN_OR_RETURN(const ModelHandle served, find(request));
        return Infer(*served, request, response, abandoned);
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
