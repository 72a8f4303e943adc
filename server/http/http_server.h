#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>

#include "absl/status/statusor.h"
#include "curvegp/server/http/conversation.h"
#include "curvegp/server/listener.h"

namespace curvegp::server {

// The HTTP port, with a thread for each connection.
class HttpServer {
 public:
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                           const Backend& backend,
                                                           HttpHandler handler);
  // Takes no more requests, gives those under way until the drain timeout, and cancels the rest.
  ~HttpServer();

  // With the port that was opened.
  const Address& address() const { return listener_->address(); }

 private:
  HttpServer(const Backend& backend, HttpHandler handler) : port_{backend, std::move(handler)} {}

  void Take(int socket);
  void Serve(int socket, bool crowded);

  HttpPort port_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<int> sockets_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace curvegp::server
