#include "curvegp/client/prediction_stream.h"

#include "curvegp/client/channel.h"

namespace curvegp {

struct PredictionStream::Call {
  std::shared_ptr<const Channel> channel;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::PredictStreamRequest, v1::PredictStreamResponse>>
      stream;
};

absl::StatusOr<PredictionStream> PredictionStream::Open(std::shared_ptr<const Channel> channel) {
  auto call = std::make_unique<Call>();
  if (absl::Status status = channel->AddToken(call->context); !status.ok()) return status;
  call->stream = channel->stub().PredictStream(&call->context);
  call->channel = std::move(channel);
  return PredictionStream(std::move(call));
}

PredictionStream::PredictionStream(std::unique_ptr<Call> call) : call_(std::move(call)) {}

PredictionStream::PredictionStream(PredictionStream&&) noexcept = default;

PredictionStream::~PredictionStream() {
  if (call_) call_->context.TryCancel();
}

bool PredictionStream::Send(v1::PredictRequest request) {
  v1::PredictStreamRequest message;
  *message.mutable_request() = std::move(request);
  return call_->stream->Write(message);
}

void PredictionStream::CloseSend() { call_->stream->WritesDone(); }

bool PredictionStream::Receive(v1::PredictStreamResponse& reply) {
  return call_->stream->Read(&reply);
}

absl::Status PredictionStream::Finish() {
  return call_->channel->Explained(call_->stream->Finish());
}

}  // namespace curvegp
