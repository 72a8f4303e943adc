// Calls on gRPC's completion-queue API, as bytes: the dispatcher decides whether and where to
// parse them. gRPC's callback API would be shorter, but in 1.51 its threads sleep for 100 ms after
// each idle second, and a call that arrives then waits for them.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "curvegp/server/backend.h"
#include "grpcpp/completion_queue.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/async_stream.h"
#include "grpcpp/support/async_unary_call.h"
#include "grpcpp/support/byte_buffer.h"

namespace curvegp::server {

// Every tag on the queue is one of these, on the heap. The thread that takes it calls and frees it.
using Continuation = std::function<void(bool ok)>;
inline void* Then(Continuation next) { return new Continuation(std::move(next)); }

class StreamCall;

// What the calls of one port share.
struct Port {
  Backend backend;
  // Those that have arrived and not ended.
  std::atomic<int> calls = 0;

  std::mutex mutex = {};
  std::map<const StreamCall*, std::weak_ptr<StreamCall>> streams = {};
  bool draining = false;
};

// The part that unary and streaming calls have in common. It lives while a tag or a job holds it.
class Call : public Exchange, public std::enable_shared_from_this<Call> {
 public:
  Call(Port& port, const Method& method) : port_(port), method_(method) {}
  ~Call() override;

  size_t bytes() const final { return request_.Length(); }
  absl::Status Parse(Proto& request) final;
  absl::Status CheckWaiting() const final;

 protected:
  // The tag with which to ask gRPC for a call. `replace` must ask for the next one.
  void* OnArrival(std::function<void()> replace);
  virtual void Begin() = 0;

  absl::Status CheckToken() const;
  // Hands `request_` on. Reply follows.
  void Dispatch(const absl::Status& admission);

  Port& port_;
  const Method& method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;

 private:
  bool arrived_ = false;
  std::atomic<bool> over_ = false;
};

grpc::Status ToGrpc(const absl::Status& status);
grpc::ByteBuffer Serialize(const Proto& message);

}  // namespace curvegp::server
