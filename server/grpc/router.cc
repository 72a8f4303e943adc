#include "curvegp/server/grpc/router.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvegp/server/grpc/stream_call.h"
#include "curvegp/server/grpc/unary_call.h"
#include "curvegp/server/grpc/watch_call.h"
#include "curvegp/server/reflection.h"

namespace curvegp::server {
namespace {

// Calls kept ready on each queue. A burst beyond that spills to the other queues.
constexpr int kAwaitedCalls = 64;

}  // namespace

Router::Router(Port& port) : port_(port) {
  for (const google::protobuf::ServiceDescriptor* service : Services()) {
    for (int i = 0; i < service->method_count(); ++i) {
      const std::string path =
          absl::StrCat("/", service->full_name(), "/", service->method(i)->name());
      methods_[path] = service->method(i);
      methods_[absl::StrReplaceAll(path, {{"reflection.v1.", "reflection.v1alpha."}})] =
          service->method(i);
    }
  }
}

void Router::Serve(grpc::ServerCompletionQueue& queue) {
  for (int n = 0; n < kAwaitedCalls; ++n) Await(queue);
}

void Router::Await(grpc::ServerCompletionQueue& queue) {
  const auto arrival = std::make_shared<Arrival>(port_, queue);
  Tag* on_end = Then([arrival](bool) { arrival->over = true; });
  arrival->context.AsyncNotifyWhenDone(on_end);
  Tag* on_arrival = Then([this, arrival, on_end, &queue](bool ok) {
    // The server has stopped, and gRPC never delivers the end of a call that did not begin.
    if (!ok) return delete on_end;
    arrival->Count();
    Route(arrival);
    Await(queue);
  });
  service_.RequestCall(&arrival->context, &arrival->stream, &queue, &queue, on_arrival);
}

void Router::Route(const std::shared_ptr<Arrival>& arrival) const {
  const auto found = methods_.find(arrival->context.method());
  if (found == methods_.end()) {
    return arrival->stream.Finish({grpc::StatusCode::UNIMPLEMENTED, "there is no such method"},
                                  Then([arrival](bool) {}));
  }
  const google::protobuf::MethodDescriptor& descriptor = *found->second;
  const Method& method = port_.backend.dispatcher.MethodFor(descriptor.input_type());
  if (descriptor.client_streaming()) return std::make_shared<StreamCall>(arrival, method)->Begin();
  if (descriptor.server_streaming()) return std::make_shared<WatchCall>(arrival, method)->Begin();
  std::make_shared<UnaryCall>(arrival, method)->Begin();
}

}  // namespace curvegp::server
