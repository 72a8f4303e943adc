#include "curvegp/server/http/probe.h"

#include "curvegp/core/status.h"
#include "curvegp/server/address.h"
#include "curvegp/server/http/routes.h"
#include "httplib.h"

namespace curvegp::server {

absl::Status Probe(const std::string& http_listen) {
  if (http_listen.empty()) return InvalidArgument("--probe needs the server's --http-listen");
  CURVEGP_ASSIGN_OR_RETURN(Address address, Address::Parse(http_listen));
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  for (const std::string scheme : {"http://", "https://"}) {
    httplib::Client client(scheme + address.ToString());
    // The certificate is for the service's name, not this address, and nothing secret is sent.
    client.enable_server_certificate_verification(false);
    client.set_connection_timeout(2);
    client.set_read_timeout(2);
    if (const httplib::Result reply = client.Get(kReadinessPath)) {
      if (reply->status == 200) return absl::OkStatus();
      return absl::UnavailableError("the server is not ready: it has no model, or is stopping");
    }
  }
  return Error(absl::StatusCode::kUnavailable, "nothing answers on {}", address.ToString());
}

}  // namespace curvegp::server
