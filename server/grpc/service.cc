#include "curvegp/server/grpc/service.h"

#include "curvegp/server/grpc/stream_call.h"
#include "curvegp/server/grpc/unary_call.h"
#include "curvegp/server/grpc/watch_call.h"

namespace curvegp::server {
namespace {

// Calls kept ready for each method on each queue. A burst beyond that spills to the other queues.
constexpr int kAwaitedCalls = 16;

std::shared_ptr<Call> MakeCall(const google::protobuf::MethodDescriptor& descriptor, Port& port,
                               grpc::CompletionQueue& queue, const Method& method) {
  if (descriptor.client_streaming()) return std::make_shared<StreamCall>(port, queue, method);
  if (descriptor.server_streaming()) return std::make_shared<WatchCall>(port, queue, method);
  return std::make_shared<UnaryCall>(port, queue, method);
}

}  // namespace

Service::Service(const google::protobuf::Descriptor* neighbour)
    : descriptor_(*neighbour->file()->service(0)) {
  for (int i = 0; i < descriptor_.method_count(); ++i) {
    paths_.push_back("/" + descriptor_.full_name() + "/" + descriptor_.method(i)->name());
    AddMethod(new grpc::internal::RpcServiceMethod(
        paths_.back().c_str(), grpc::internal::RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodRaw(i);
  }
}

void Service::Serve(Port& port, grpc::ServerCompletionQueue* queue) {
  for (int i = 0; i < descriptor_.method_count(); ++i) {
    const google::protobuf::MethodDescriptor& descriptor = *descriptor_.method(i);
    const Method& method = port.backend.dispatcher.MethodFor(descriptor.input_type());
    sources_.push_back({
        .make = [&, queue] { return MakeCall(descriptor, port, *queue, method); },
        .request =
            [this, i, queue](grpc::ServerContext* context, Call::Stream* stream, void* tag) {
              RequestAsyncBidiStreaming(i, context, stream, queue, queue, tag);
            },
    });
    for (int n = 0; n < kAwaitedCalls; ++n) Call::Await(sources_.back());
  }
}

}  // namespace curvegp::server
