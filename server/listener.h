#pragma once

#include <poll.h>

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/server/address.h"

namespace curvegp::server {

// Accepts the connections of either port. gRPC could accept its own, but cannot bound their number,
// and in 1.51 stops for good once the process has run out of descriptors.
class Listener {
 public:
  // Gets a socket that does not block, which it has to close, and the one that accepted it.
  using Take = std::function<void(int socket, int listening)>;

  // Listens on every address that the host stands for.
  static absl::StatusOr<std::unique_ptr<Listener>> Open(const Address& address);
  // Closes the port, once `take` has returned.
  ~Listener();

  // Calls `take` on a thread of its own. Until then, and while it blocks, connections wait.
  void Start(Take take);

  // With the port that was opened.
  const Address& address() const { return address_; }

 private:
  explicit Listener(Address address) : address_(std::move(address)) {}

  int Bind(const addrinfo& place);

  Address address_;
  std::vector<pollfd> sockets_;
  std::jthread thread_;
};

}  // namespace curvegp::server
