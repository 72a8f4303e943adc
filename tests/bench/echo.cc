// The limit for a served call: a gRPC server that reads a PredictRequest and computes nothing.
// It has the allocator, the threads and the polling of curvegp-server.
#include <iostream>
#include <thread>
#include <utility>
#include <vector>

#include "curvegp/compat/grpc.h"
#include "curvegp/v1/service.grpc.pb.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

namespace curvegp {
namespace {

using Service = v1::PredictionService::WithAsyncMethod_Predict<v1::PredictionService::Service>;

struct Call {
  Call(Service& service, grpc::ServerCompletionQueue* queue) {
    service.RequestPredict(&context, &request, &responder, queue, queue, this);
  }

  grpc::ServerContext context;
  v1::PredictRequest request;
  grpc::ServerAsyncResponseWriter<v1::PredictResponse> responder{&context};
  bool answered = false;
};

void Serve(Service& service, grpc::ServerCompletionQueue* queue) {
  v1::PredictResponse response;
  response.add_results()->mutable_prediction()->add_targets()->mutable_estimate()->set_mean(1);
  for (int i = 0; i < 16; ++i) new Call(service, queue);
  void* tag = nullptr;
  for (bool ok = false; queue->Next(&tag, &ok);) {
    auto* call = static_cast<Call*>(tag);
    if (!ok || std::exchange(call->answered, true)) {
      delete call;
    } else {
      new Call(service, queue);
      call->responder.Finish(response, grpc::Status::OK, call);
    }
  }
}

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: bench_echo --listen HOST:PORT\n";
    return 2;
  }
  curvegp::compat::TuneForThroughput();
  curvegp::Service service;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(argv[2], grpc::InsecureServerCredentials()).RegisterService(&service);
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues(
      std::thread::hardware_concurrency());
  for (auto& queue : queues) queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  if (!server) return 1;
  std::vector<std::jthread> threads;
  for (const auto& queue : queues) {
    threads.emplace_back(curvegp::Serve, std::ref(service), queue.get());
  }
}
