// The client's gRPC side: credentials, balancing, retries and deadlines. Not a public header.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/client/client_options.h"
#include "curvegp/v1/service.grpc.pb.h"

namespace curvegp {

using Stub = v1::PredictionService::Stub;

// gRPC would report these faults only as a failure to connect.
absl::Status CheckOptions(const std::string& address, const ClientOptions& options);

class Channel {
 public:
  Channel(std::string address, ClientOptions options);

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request) const {
    grpc::ClientContext context;
    if (absl::Status status = AddToken(context); !status.ok()) return status;
    context.set_deadline(std::chrono::system_clock::now() + options_.timeout);
    Response response;
    const grpc::Status status = (stub().*method)(&context, request, &response);
    if (!status.ok()) return Explained(status);
    return response;
  }

  absl::Status AddToken(grpc::ClientContext& context) const;
  // The same status, with the address and what to check if the server was not reached.
  absl::Status Explained(const grpc::Status& status) const;

  Stub& stub() const { return *stub_; }
  const ClientOptions& options() const { return options_; }

 private:
  std::string address_;
  ClientOptions options_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace curvegp
