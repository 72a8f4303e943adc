#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "curvegp/server/address.h"
#include "curvegp/server/backend.h"

namespace curvegp::server {

// The gRPC port: the dispatcher's methods, health and reflection.
class GrpcServer {
 public:
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(const Address& address,
                                                           const Backend& backend);
  // Takes no more calls, gives those under way until the drain timeout, and cancels the rest.
  ~GrpcServer();

  // With the port that was opened.
  const Address& address() const;

 private:
  struct Parts;
  explicit GrpcServer(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace curvegp::server
