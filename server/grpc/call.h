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
#include "grpcpp/generic/async_generic_service.h"
#include "grpcpp/support/byte_buffer.h"

namespace curvegp::server {

using Continuation = std::function<void(bool ok)>;

// Every tag on the queue is one of these, on the heap. The thread that takes it calls and frees it.
struct Tag {
  Continuation next;
  // The queue orders the two threads already. This repeats it where ThreadSanitizer can see it.
  std::atomic<bool> posted = false;
};

inline Tag* Then(Continuation next) {
  auto* tag = new Tag{std::move(next)};
  tag->posted.store(true, std::memory_order_release);
  return tag;
}

// The life of a network thread, until `queue` is shut down.
void RunContinuations(grpc::CompletionQueue* queue);

class StreamCall;

// What the calls of one port share.
struct Port {
  Backend backend;
  // Those that have arrived and not ended.
  std::atomic<int> calls = 0;

  std::mutex mutex = {};
  // Streams last as long as their callers like, so each method has a limit of them.
  std::map<const Method*, size_t> open_streams = {};
  std::map<const StreamCall*, std::weak_ptr<StreamCall>> streams = {};
  std::atomic<bool> draining = false;
};

// gRPC's side of a call, which has to exist before the call's method is known.
class Arrival {
 public:
  Arrival(Port& port, grpc::CompletionQueue& queue) : port(port), queue(queue) {}
  ~Arrival() {
    if (counted_) --port.calls;
  }

  void Count() {
    counted_ = true;
    ++port.calls;
  }

  Port& port;
  // One thread runs all its continuations.
  grpc::CompletionQueue& queue;
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream{&context};
  std::atomic<bool> over = false;

 private:
  bool counted_ = false;
};

// The part that every kind of call has in common. It lives while a tag or a job holds it.
class Call : public Exchange, public std::enable_shared_from_this<Call> {
 public:
  Call(std::shared_ptr<Arrival> arrival, const Method& method)
      : arrival_(std::move(arrival)), method_(method) {}
  ~Call() override;

  size_t bytes() const final { return request_.Length(); }
  size_t ParsingMemory() final;
  absl::Status Parse(Proto& request) final;
  absl::Status CheckWaiting() const final;
  bool Defer(void (*task)()) final;

 protected:
  absl::Status CheckToken() const;
  // Takes one of the method's places for streams until the call ends. If it cannot, or the caller
  // has no token, it ends the call and gives false.
  bool OpenStream();
  // Hands `request_` on. Reply follows.
  void Dispatch(const absl::Status& admission);
  // For a method with one request.
  void ReadAndDispatch();
  // The tag for writing `reply`. A large one holds its part of `memory` until then, so a caller
  // that does not take it in time is cancelled.
  void* AfterSending(const grpc::ByteBuffer& reply, Lease& memory, Continuation next);
  void End(const absl::Status& status);

  const std::shared_ptr<Arrival> arrival_;
  const Method& method_;
  Port& port_ = arrival_->port;
  grpc::GenericServerAsyncReaderWriter& stream_ = arrival_->stream;
  grpc::ByteBuffer request_;

 private:
  absl::StatusOr<std::string_view> RequestBytes();

  grpc::Slice whole_request_;
  bool holds_stream_ = false;
};

absl::Status Stopping();

grpc::ByteBuffer Serialize(const Proto& message);

}  // namespace curvegp::server
