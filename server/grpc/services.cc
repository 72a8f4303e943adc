#include "curvegp/server/grpc/services.h"

#include <thread>
#include <utility>

namespace curvegp::server {

namespace health = grpc::health::v1;

grpc::Status HealthService::Watch(grpc::ServerContext* context,
                                  const health::HealthCheckRequest* request,
                                  grpc::ServerWriter<health::HealthCheckResponse>* writer) {
  const Method& check = port_.backend.dispatcher.MethodFor(request->GetDescriptor());
  auto sent = health::HealthCheckResponse::UNKNOWN;
  while (!context->IsCancelled()) {
    health::HealthCheckResponse response;
    if (!check.answer(*request, response, {}).ok()) response.set_status(response.SERVICE_UNKNOWN);
    if (std::exchange(sent, response.status()) != response.status()) writer->Write(response);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return grpc::Status::CANCELLED;
}

}  // namespace curvegp::server
