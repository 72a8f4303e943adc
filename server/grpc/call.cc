#include "curvegp/server/grpc/call.h"

#include "curvegp/core/status.h"
#include "curvegp/wire/parse.h"
#include "grpcpp/alarm.h"

namespace curvegp::server {
namespace {

// A status travels as a header, and clients drop a call whose headers pass 8 KiB.
constexpr size_t kMaxStatusBytes = 2000;

}  // namespace

Call::~Call() {
  if (arrived_) --port_.calls;
}

void Call::Await(const Source& source) {
  const std::shared_ptr<Call> call = source.make();
  void* on_end = Then([call](bool) { call->over_ = true; });
  call->context_.AsyncNotifyWhenDone(on_end);
  void* on_arrival = Then([call, on_end, &source](bool ok) {
    // The server has stopped, and gRPC never delivers the end of a call that did not begin.
    if (!ok) return delete static_cast<Continuation*>(on_end);
    call->arrived_ = true;
    ++call->port_.calls;
    call->Begin();
    Await(source);
  });
  source.request(&call->context_, &call->stream_, on_arrival);
}

absl::Status Call::Parse(Proto& request) {
  grpc::Slice whole;
  if (!request_.TrySingleSlice(&whole).ok() && !request_.DumpToSingleSlice(&whole).ok()) {
    return InvalidArgument("the call carries no request");
  }
  request_.Clear();
  return wire::ParseRequest({reinterpret_cast<const char*>(whole.begin()), whole.size()}, request);
}

absl::Status Call::CheckWaiting() const {
  if (context_.deadline() <= std::chrono::system_clock::now()) {
    return absl::DeadlineExceededError("the call's deadline has passed");
  }
  return over_ ? absl::CancelledError("the caller stopped waiting") : absl::OkStatus();
}

// An alarm that is already due goes straight to the back of the queue.
bool Call::Defer(void (*task)()) {
  const auto alarm = std::make_shared<grpc::Alarm>();
  alarm->Set(&queue_, gpr_inf_past(GPR_CLOCK_MONOTONIC), Then([alarm, task](bool) { task(); }));
  return true;
}

absl::Status Call::CheckToken() const {
  if (method_.open || !port_.backend.tokens.required()) return absl::OkStatus();
  const auto& headers = context_.client_metadata();
  const auto found = headers.find("authorization");
  const grpc::string_ref header = found == headers.end() ? "" : found->second;
  return port_.backend.tokens.Check({header.data(), header.size()});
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
  stream_.Finish({static_cast<grpc::StatusCode>(status.code()), message}, KeepAlive());
}

void* Call::KeepAlive() {
  return Then([self = shared_from_this()](bool) {});
}

grpc::ByteBuffer Serialize(const Proto& message) {
  grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace curvegp::server
