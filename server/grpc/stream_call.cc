#include "curvegp/server/grpc/stream_call.h"

#include <vector>

#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::server {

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
  if (!OpenStream()) return;
  {
    const std::lock_guard lock(port_.mutex);
    draining_ = port_.draining;
    port_.streams[this] = Self();
  }
  ReadNext();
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

void StreamCall::Reply(const absl::Status& status, const Proto&, const Proto& response,
                       Lease& memory) {
  v1::PredictStreamResponse failure;
  if (!status.ok()) {
    // Only PredictStream has a place in its replies for one request's error.
    if (absl::IsUnauthenticated(status) || response.GetDescriptor() != failure.GetDescriptor())
      return End(status);
    wire::Write(status, *failure.mutable_error());
  }
  const grpc::ByteBuffer reply = Serialize(status.ok() ? response : failure);
  stream_.Write(reply, AfterSending(reply, memory, [self = Self()](bool ok) {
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
