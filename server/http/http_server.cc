#include "curvegp/server/http/http_server.h"

#include <sys/socket.h>
#include <unistd.h>

#include <system_error>
#include <thread>

#include "curvegp/core/status.h"

namespace curvegp::server {

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              const Backend& backend,
                                                              HttpHandler handler) {
  std::unique_ptr<HttpServer> server(new HttpServer(backend, std::move(handler)));
  CURVEGP_ASSIGN_OR_RETURN(server->listener_, Listener::Open(address));
  server->listener_->Start([self = server.get()](int socket, int) { self->Take(socket); });
  return server;
}

HttpServer::~HttpServer() {
  std::unique_lock lock(mutex_);
  port_.stopping = true;
  changed_.notify_all();
  lock.unlock();
  listener_.reset();

  lock.lock();
  const auto all_closed = [this] { return sockets_.empty(); };
  if (changed_.wait_for(lock, port_.backend.options.drain_timeout, all_closed)) return;
  for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);
  changed_.wait(lock, all_closed);
}

// Once the spare places are taken too, further callers wait in the kernel's queue.
void HttpServer::Take(int socket) {
  const Plan& plan = port_.backend.plan;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return port_.stopping || sockets_.size() < plan.http_connections + plan.spare_http_connections;
  });
  sockets_.insert(socket);
  try {
    std::thread(&HttpServer::Serve, this, socket, sockets_.size() > plan.http_connections).detach();
  } catch (const std::system_error&) {
    // The container allows no more threads.
    sockets_.erase(socket);
    close(socket);
  }
}

void HttpServer::Serve(int socket, bool crowded) {
  Converse(port_, socket, crowded);
  const std::lock_guard lock(mutex_);
  sockets_.erase(socket);
  close(socket);
  changed_.notify_all();
}

}  // namespace curvegp::server
