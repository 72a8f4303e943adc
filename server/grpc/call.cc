#include "curvegp/server/grpc/call.h"

#include <utility>

#include "curvegp/core/status.h"
#include "curvegp/wire/parse.h"
#include "grpcpp/alarm.h"

namespace curvegp::server {
namespace {

// A status travels as a header, and clients drop a call whose headers pass 8 KiB.
constexpr size_t kMaxStatusBytes = 2000;
// A reply up to this size holds no more than its call does, which gRPC's own quota bounds.
constexpr size_t kSmallReplyBytes = 16 * 1024;

// What this thread is to do once nothing else is ready, or after this many other things.
thread_local void (*deferred)() = nullptr;
constexpr int kMostAheadOfDeferred = 128;

}  // namespace

void RunContinuations(grpc::CompletionQueue* queue) {
  for (int ahead = 0;;) {
    void* tag = nullptr;
    bool ok = false;
    const auto deadline =
        (deferred != nullptr ? gpr_inf_past : gpr_inf_future)(GPR_CLOCK_MONOTONIC);
    const auto outcome = queue->AsyncNext(&tag, &ok, deadline);
    if (outcome == grpc::CompletionQueue::SHUTDOWN) return;
    if (outcome == grpc::CompletionQueue::GOT_EVENT) {
      const std::unique_ptr<Tag> taken(static_cast<Tag*>(tag));
      if (taken->posted.load(std::memory_order_acquire)) taken->next(ok);
    }
    if (deferred != nullptr &&
        (outcome == grpc::CompletionQueue::TIMEOUT || ++ahead == kMostAheadOfDeferred)) {
      ahead = 0;
      std::exchange(deferred, nullptr)();
    }
  }
}

Call::~Call() {
  if (!holds_stream_) return;
  const std::lock_guard lock(port_.mutex);
  --port_.open_streams[&method_];
}

absl::StatusOr<std::string_view> Call::RequestBytes() {
  if (!request_.TrySingleSlice(&whole_request_).ok()) {
    if (!request_.DumpToSingleSlice(&whole_request_).ok())
      return InvalidArgument("the call carries no request");
    request_ = grpc::ByteBuffer(&whole_request_, 1);
  }
  return std::string_view(reinterpret_cast<const char*>(whole_request_.begin()),
                          whole_request_.size());
}

size_t Call::ParsingMemory() {
  return wire::ParsingMemory(RequestBytes().value_or(""), *method_.request_type.GetDescriptor());
}

absl::Status Call::Parse(Proto& request) {
  CURVEGP_ASSIGN_OR_RETURN(const std::string_view bytes, RequestBytes());
  absl::Status status = wire::ParseRequest(bytes, request);
  request_.Clear();
  whole_request_ = {};
  return status;
}

absl::Status Call::CheckWaiting() const {
  if (arrival_->context.deadline() <= std::chrono::system_clock::now()) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  return arrival_->over ? absl::CancelledError("the caller stopped waiting") : absl::OkStatus();
}

bool Call::Defer(void (*task)()) {
  deferred = task;
  return true;
}

absl::Status Call::CheckToken() const {
  if (method_.open || !port_.backend.tokens.required()) return absl::OkStatus();
  const auto& headers = arrival_->context.client_metadata();
  const auto found = headers.find("authorization");
  const grpc::string_ref header = found == headers.end() ? "" : found->second;
  return port_.backend.tokens.Check({header.data(), header.size()});
}

bool Call::OpenStream() {
  absl::Status admission = CheckToken();
  if (admission.ok()) {
    const std::lock_guard lock(port_.mutex);
    size_t& open = port_.open_streams[&method_];
    holds_stream_ = open < port_.backend.options.max_streams;
    if (holds_stream_) {
      ++open;
      return true;
    }
    admission = Error(
        absl::StatusCode::kResourceExhausted,
        "the server has its limit of {} streams open. Close one, or make single calls.", open);
  }
  method_.metrics.Record(admission.code(), {});
  End(admission);
  return false;
}

void Call::Dispatch(const absl::Status& admission) {
  port_.backend.dispatcher.Dispatch(method_, admission, shared_from_this());
}

void Call::ReadAndDispatch() {
  if (const absl::Status admission = CheckToken(); !admission.ok()) return Dispatch(admission);
  stream_.Read(&request_, Then([self = shared_from_this()](bool ok) {
    // gRPC has already told a caller whose request was too large.
    self->Dispatch(ok ? absl::OkStatus() : absl::CancelledError("no whole request arrived"));
  }));
}

void Call::End(const absl::Status& status) {
  const std::string message(Message(status).substr(0, kMaxStatusBytes));
  stream_.Finish({static_cast<grpc::StatusCode>(status.code()), message},
                 Then([self = shared_from_this()](bool) {}));
}

void* Call::AfterSending(const grpc::ByteBuffer& reply, Lease& memory, Continuation next) {
  if (reply.Length() <= kSmallReplyBytes) return Then(std::move(next));
  const auto alarm = std::make_shared<grpc::Alarm>();
  const auto allowed =
      std::chrono::duration_cast<std::chrono::seconds>(TimeToReceive(reply.Length()));
  alarm->Set(&arrival_->queue, std::chrono::system_clock::now() + allowed,
             Then([alarm, arrival = arrival_](bool rang) {
               if (rang) arrival->context.TryCancel();
             }));
  return Then([alarm, next = std::move(next),
               held = std::make_shared<Lease>(memory.Split(reply.Length()))](bool ok) {
    alarm->Cancel();
    next(ok);
  });
}

absl::Status Stopping() {
  return absl::UnavailableError("the server is stopping. Send what is unanswered on a new stream.");
}

grpc::ByteBuffer Serialize(const Proto& message) {
  grpc::Slice slice(message.ByteSizeLong());
  std::ignore = message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace curvegp::server
