#include "curvegp/server/grpc/call.h"

#include "curvegp/core/status.h"
#include "curvegp/wire/parse.h"

namespace curvegp::server {
namespace {

// A status travels as a header, and clients drop a call whose headers pass 8 KiB.
constexpr size_t kMaxStatusBytes = 2000;

}  // namespace

Call::~Call() {
  if (arrived_) --port_.calls;
}

void* Call::OnArrival(std::function<void()> replace) {
  void* on_end = Then([self = shared_from_this()](bool) { self->over_ = true; });
  context_.AsyncNotifyWhenDone(on_end);
  return Then([self = shared_from_this(), on_end, replace = std::move(replace)](bool ok) {
    // The server has stopped, and gRPC never delivers the end of a call that did not begin.
    if (!ok) return delete static_cast<Continuation*>(on_end);
    self->arrived_ = true;
    ++self->port_.calls;
    replace();
    self->Begin();
  });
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

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(Message(status).substr(0, kMaxStatusBytes))};
}

grpc::ByteBuffer Serialize(const Proto& message) {
  grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace curvegp::server
