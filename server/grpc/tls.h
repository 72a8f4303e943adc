#pragma once

#include <memory>

#include "curvegp/server/certificates.h"
#include "grpcpp/security/server_credentials.h"

namespace curvegp::server {

// Each handshake uses the current identity of `certificates`. gRPC's own file watcher would take
// up a key that does not match its certificate, and then refuse every connection.
std::shared_ptr<grpc::ServerCredentials> GrpcCredentials(const Certificates& certificates);

}  // namespace curvegp::server
