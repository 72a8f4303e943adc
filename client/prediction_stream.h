#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "curvegp/v1/prediction.pb.h"

namespace curvegp {

class Channel;

// Many requests on one call, answered in order. One thread may send while another receives.
// Destroying it cancels what is still under way.
class PredictionStream {
 public:
  PredictionStream(PredictionStream&&) noexcept;
  ~PredictionStream();

  // Blocks while the server is behind, which it stays until its replies are received. False once
  // the stream has ended; Finish says why.
  bool Send(v1::PredictRequest request);
  // Says that no more requests will come.
  void CloseSend();

  // Waits for the next reply. False when there will be no more.
  bool Receive(v1::PredictStreamResponse& reply);
  // How the stream ended. Call it once, after Receive has returned false.
  absl::Status Finish();

 private:
  friend class Client;
  struct Call;

  static absl::StatusOr<PredictionStream> Open(std::shared_ptr<const Channel> channel);
  explicit PredictionStream(std::unique_ptr<Call> call);

  std::unique_ptr<Call> call_;
};

}  // namespace curvegp
