#include "curvegp/server/health.h"

#include "grpc/health/v1/health.pb.h"
#include "inference/inference.pb.h"

namespace curvegp::server {
namespace {

namespace health = grpc::health::v1;
namespace oip = inference;

template <typename Request, typename Response, typename Check>
void AddCheck(Dispatcher& dispatcher, Check check) {
  const auto cost = [](const Request&) { return kInlineCost; };
  const auto answer = [check](const Request& request, Response& response, const wire::Abandoned&) {
    return check(request, response);
  };
  dispatcher.Add<Request, Response>(cost, answer).open = true;
}

bool IsServed(const std::string& service) {
  return service.empty() ||
         google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(service) != nullptr;
}

}  // namespace

void AddHealthMethods(const Repository& repository, const std::function<bool()>& ready,
                      Dispatcher& dispatcher) {
  AddCheck<health::HealthCheckRequest, health::HealthCheckResponse>(
      dispatcher, [ready](const auto& request, auto& response) {
        if (!IsServed(request.service())) return absl::NotFoundError("there is no such service");
        response.set_status(ready() ? response.SERVING : response.NOT_SERVING);
        return absl::OkStatus();
      });
  AddCheck<oip::ServerLiveRequest, oip::ServerLiveResponse>(dispatcher,
                                                            [](const auto&, auto& response) {
                                                              response.set_live(true);
                                                              return absl::OkStatus();
                                                            });
  AddCheck<oip::ServerReadyRequest, oip::ServerReadyResponse>(dispatcher,
                                                              [ready](const auto&, auto& response) {
                                                                response.set_ready(ready());
                                                                return absl::OkStatus();
                                                              });
  AddCheck<oip::ModelReadyRequest, oip::ModelReadyResponse>(
      dispatcher, [ready, &repository](const auto& request, auto& response) {
        response.set_ready(ready() && repository.Find(request.name(), request.version()).ok());
        return absl::OkStatus();
      });
}

}  // namespace curvegp::server
