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
  std::atomic<bool> draining = false;
};

// The part that every kind of call has in common. It lives while a tag or a job holds it.
class Call : public Exchange, public std::enable_shared_from_this<Call> {
 public:
  using Stream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  // Where the calls of one method come from.
  struct Source {
    std::function<std::shared_ptr<Call>()> make;
    // Asks gRPC to fill in the next that arrives.
    std::function<void(grpc::ServerContext*, Stream*, void* tag)> request;
  };

  // Keeps one call waiting for a caller until the server stops. `source` must last as long.
  static void Await(const Source& source);

  Call(Port& port, grpc::CompletionQueue& queue, const Method& method)
      : port_(port), queue_(queue), method_(method) {}
  ~Call() override;

  size_t bytes() const final { return request_.Length(); }
  absl::Status Parse(Proto& request) final;
  absl::Status CheckWaiting() const final;
  bool Defer(void (*task)()) final;

 protected:
  virtual void Begin() = 0;

  absl::Status CheckToken() const;
  // Hands `request_` on. Reply follows.
  void Dispatch(const absl::Status& admission);
  // For a method with one request.
  void ReadAndDispatch();
  void End(const absl::Status& status);
  // The tag of a last operation.
  void* KeepAlive();

  Port& port_;
  // One thread runs all its continuations.
  grpc::CompletionQueue& queue_;
  const Method& method_;
  grpc::ServerContext context_;
  Stream stream_{&context_};
  grpc::ByteBuffer request_;

 private:
  bool arrived_ = false;
  std::atomic<bool> over_ = false;
};

grpc::ByteBuffer Serialize(const Proto& message);

}  // namespace curvegp::server
