#include "curvegp/server/listener.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <set>

#include "curvegp/core/status.h"

namespace curvegp::server {
namespace {

void TurnOn(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

in_port_t& PortOf(const addrinfo& place) {
  return place.ai_family == AF_INET6 ? reinterpret_cast<sockaddr_in6*>(place.ai_addr)->sin6_port
                                     : reinterpret_cast<sockaddr_in*>(place.ai_addr)->sin_port;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Open(const Address& address) {
  CURVEGP_ASSIGN_OR_RETURN(const Address::Places places, address.Resolve());
  std::unique_ptr<Listener> listener(new Listener(address));
  // A hosts file may list an address twice, and a machine may lack IPv6 or IPv4.
  std::set<std::string> tried;
  bool in_use = false;
  for (const addrinfo* place = places.get(); place != nullptr; place = place->ai_next) {
    if (!tried.emplace(reinterpret_cast<const char*>(place->ai_addr), place->ai_addrlen).second)
      continue;
    in_use |= listener->Bind(*place) == EADDRINUSE;
  }
  if (!in_use && !listener->sockets_.empty()) return listener;
  return Error(absl::StatusCode::kUnavailable,
               "cannot listen on {}: the port is in use, or the address is not this machine's",
               address.ToString());
}

// Gives 0 or the error's number. The first socket settles the port, if the system is to choose it.
int Listener::Bind(const addrinfo& place) {
  const int socket = ::socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (socket < 0) return errno;
  TurnOn(socket, SOL_SOCKET, SO_REUSEADDR);
  if (place.ai_family == AF_INET6) TurnOn(socket, IPPROTO_IPV6, IPV6_V6ONLY);
  PortOf(place) = htons(address_.port);
  socklen_t length = place.ai_addrlen;
  if (bind(socket, place.ai_addr, length) != 0 || listen(socket, SOMAXCONN) != 0 ||
      getsockname(socket, place.ai_addr, &length) != 0) {
    const int error = errno;
    close(socket);
    return error;
  }
  address_.port = ntohs(PortOf(place));
  sockets_.push_back({.fd = socket, .events = POLLIN, .revents = 0});
  return 0;
}

void Listener::Start(Take take) {
  thread_ = std::jthread(
      [sockets = sockets_, take = std::move(take)](const std::stop_token& stop) mutable {
        while (poll(sockets.data(), sockets.size(), -1), !stop.stop_requested()) {
          for (const pollfd& entry : sockets) {
            const int socket = accept4(entry.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
            if (socket >= 0) {
              TurnOn(socket, IPPROTO_TCP, TCP_NODELAY);
              take(socket, entry.fd);
            } else if (errno != EAGAIN) {
              // Whatever the system lacks, it may have it again soon.
              std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
          }
        }
      });
}

Listener::~Listener() {
  thread_.request_stop();
  for (const pollfd& entry : sockets_) shutdown(entry.fd, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  for (const pollfd& entry : sockets_) close(entry.fd);
}

}  // namespace curvegp::server
