#include "curvegp/server/health.h"

#include "grpc/health/v1/health.pb.h"
#include "inference/inference.pb.h"

namespace curvegp::server {
namespace {

namespace health = grpc::health::v1;
namespace oip = inference;

bool IsServed(const std::string& service) {
  return service.empty() ||
         google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(service) != nullptr;
}

}  // namespace

void AddHealthMethods(const Repository& repository, const std::function<bool()>& ready,
                      Dispatcher& dispatcher) {
  dispatcher.AddOpen<health::HealthCheckRequest, health::HealthCheckResponse>(
      [ready](const auto& request, auto& response) {
        if (!IsServed(request.service())) return absl::NotFoundError("there is no such service");
        response.set_status(ready() ? response.SERVING : response.NOT_SERVING);
        return absl::OkStatus();
      });
  dispatcher.AddOpen<oip::ServerLiveRequest, oip::ServerLiveResponse>(
      [](const auto&, auto& response) {
        response.set_live(true);
        return absl::OkStatus();
      });
  dispatcher.AddOpen<oip::ServerReadyRequest, oip::ServerReadyResponse>(
      [ready](const auto&, auto& response) {
        response.set_ready(ready());
        return absl::OkStatus();
      });
  dispatcher.AddOpen<oip::ModelReadyRequest, oip::ModelReadyResponse>(
      [ready, &repository](const auto& request, auto& response) {
        response.set_ready(ready() && repository.Find(request.name(), request.version()).ok());
        return absl::OkStatus();
      });
}

}  // namespace curvegp::server
