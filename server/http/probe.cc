#include "curvegp/server/http/probe.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "absl/cleanup/cleanup.h"
#include "curvegp/core/status.h"
#include "curvegp/server/address.h"
#include "curvegp/server/http/connection.h"
#include "curvegp/server/http/routes.h"
#include "openssl/ssl.h"

namespace curvegp::server {
namespace {

// The start of the reply to a question about readiness, which is empty if there is none.
std::string Ask(const addrinfo& place, SSL_CTX* tls) {
  const int socket = ::socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const absl::Cleanup close_socket = [socket] { close(socket); };
  if (connect(socket, place.ai_addr, place.ai_addrlen) != 0 && errno != EINPROGRESS) return "";
  Connection connection(socket, tls, Connection::Side::kClient);
  connection.Allow(Seconds(2));
  connection.Write(fmt::format("GET {} HTTP/1.0\r\n\r\n", kReadinessPath));
  std::array<char, 16> reply;
  return {reply.data(), connection.Flush() ? connection.ReadSome(reply) : 0};
}

}  // namespace

absl::Status Probe(const std::string& http_listen) {
  if (http_listen.empty()) return InvalidArgument("--probe needs the server's --http-listen");
  CURVEGP_ASSIGN_OR_RETURN(Address address, Address::Parse(http_listen));
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  CURVEGP_ASSIGN_OR_RETURN(const Address::Places places, address.Resolve());
  // It checks no certificate: that is for the service's name, and nothing secret is sent.
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> trusting(SSL_CTX_new(TLS_client_method()),
                                                                   SSL_CTX_free);
  for (const addrinfo* place = places.get(); place != nullptr; place = place->ai_next) {
    for (SSL_CTX* tls : {static_cast<SSL_CTX*>(nullptr), trusting.get()}) {
      const std::string reply = Ask(*place, tls);
      if (reply.starts_with("HTTP/1.1 200")) return absl::OkStatus();
      if (reply.starts_with("HTTP/"))
        return absl::UnavailableError("the server is not ready: it has no model, or is stopping");
    }
  }
  return Error(absl::StatusCode::kUnavailable, "nothing answers on {}", address.ToString());
}

}  // namespace curvegp::server
