#pragma once

#include "curvegp/client/cli/server_flags.h"
#include "curvegp/client/client.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {

// Answers `request` on the server that the flags name, or else here.
template <typename Request, typename Response>
absl::StatusOr<Response> Ask(const ServerFlags& server, const Request& request,
                             absl::StatusOr<Response> (Client::*there)(const Request&) const,
                             absl::Status (*here)(const Request&, Response&, const Cancelled&)) {
  if (!server.address.empty()) {
    CURVEGP_ASSIGN_OR_RETURN(const Client client, Client::Connect(server.address, server.options));
    return (client.*there)(request);
  }
  Response response;
  CURVEGP_RETURN_IF_ERROR(here(request, response, {}));
  return response;
}

}  // namespace curvegp::cli
