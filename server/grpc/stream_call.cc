#include "curvegp/server/grpc/stream_call.h"

#include <vector>

#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::server {
namespace {

absl::Status Stopping() {
  return absl::UnavailableError("the server is stopping. Send what is unanswered on a new stream.");
}

}  // namespace

void StreamCall::DrainAll(Port& port) {
  std::vector<std::shared_ptr<StreamCall>> streams;
  {
    const std::lock_guard lock(port.mutex);
    port.draining = true;
    for (const auto& [key, stream] : port.streams) streams.push_back(stream.lock());
  }
  for (const std::shared_ptr<StreamCall>& stream : streams) {
    if (stream) stream->Drain();
  }
}

StreamCall::~StreamCall() {
  const std::lock_guard lock(port_.mutex);
  port_.streams.erase(this);
}

void StreamCall::Begin() {
  const absl::Status admission = Register();
  if (admission.ok()) return ReadNext();
  method_.metrics.Record(admission.code(), {});
  End(admission);
}

absl::Status StreamCall::Register() {
  CURVEGP_RETURN_IF_ERROR(CheckToken());
  const std::lock_guard lock(port_.mutex);
  if (port_.draining) return Stopping();
  if (port_.streams.size() >= port_.backend.options.max_streams) {
    return Error(absl::StatusCode::kResourceExhausted,
                 "the server has its limit of {} streams open. Close one, or call Predict.",
                 port_.streams.size());
  }
  port_.streams[this] = Self();
  return absl::OkStatus();
}

void StreamCall::ReadNext() {
  const std::lock_guard lock(mutex_);
  if (draining_) return End(Stopping());
  state_ = State::kReading;
  stream_.Read(&request_, Then([self = Self()](bool ok) { self->OnRead(ok); }));
}

void StreamCall::OnRead(bool ok) {
  {
    const std::lock_guard lock(mutex_);
    if (state_ == State::kEnded) return;
    state_ = State::kBusy;
  }
  if (!ok) return End(absl::OkStatus());
  // Again, because a token can be withdrawn while its stream is open.
  Dispatch(CheckToken());
}

void StreamCall::Reply(const absl::Status& status, const Proto&, const Proto& response) {
  if (absl::IsUnauthenticated(status)) return End(status);
  v1::PredictStreamResponse failure;
  if (!status.ok()) wire::Write(status, *failure.mutable_error());
  stream_.Write(Serialize(status.ok() ? response : failure), Then([self = Self()](bool ok) {
                  ok ? self->ReadNext() : self->End(absl::CancelledError());
                }));
}

void StreamCall::Drain() {
  const std::lock_guard lock(mutex_);
  draining_ = true;
  if (state_ != State::kReading) return;
  state_ = State::kEnded;
  End(Stopping());
}

}  // namespace curvegp::server
