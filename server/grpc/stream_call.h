#pragma once

#include "curvegp/server/grpc/call.h"

namespace curvegp::server {

// PredictStream or reflection. It reads a request only when the last reply has been written, so a
// caller that sends faster than it is served, or does not read, is held back by HTTP/2's flow
// control.
class StreamCall final : public Call {
 public:
  // Ends every stream with Unavailable, each after the reply that it is working on.
  static void DrainAll(Port& port);

  using Call::Call;
  ~StreamCall() override;
  void Begin();
  void Reply(const absl::Status& status, const Proto& request, const Proto& response,
             Lease& memory) override;

 private:
  enum class State { kBusy, kReading, kEnded };

  void ReadNext();
  void OnRead(bool ok);
  void Drain();
  std::shared_ptr<StreamCall> Self() {
    return std::static_pointer_cast<StreamCall>(shared_from_this());
  }

  std::mutex mutex_;
  State state_ = State::kBusy;
  bool draining_ = false;
};

}  // namespace curvegp::server
