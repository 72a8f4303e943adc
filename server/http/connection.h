#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "curvegp/server/options.h"
#include "openssl/types.h"

namespace curvegp::server {

// One socket, with or without TLS, whose reads and writes share a deadline. A timeout for each read
// would let a caller trickle bytes for ever.
class Connection {
 public:
  enum class Side { kServer, kClient };

  // `socket` is left for the caller to close. `tls` is null for plain HTTP.
  Connection(int socket, SSL_CTX* tls, Side side = Side::kServer);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // False if the caller stays silent for long, or `stopping` turns true first.
  bool AwaitRequest(const std::atomic<bool>& stopping);

  // Reads and writes fail after this long.
  void Allow(Seconds time) { deadline_ = Clock::now() + time; }
  bool late() const { return Clock::now() > deadline_; }

  // Gives the number of bytes, which is 0 if the connection has ended, failed or run late.
  size_t ReadSome(std::span<char> space);
  // What is written leaves in full only with Flush.
  bool Write(std::string_view bytes);
  bool Flush();

  // Whether the caller showed a certificate that the authority signed.
  bool certified() const;
  bool hung_up() const;

 private:
  bool Poll(short events, Seconds time) const;
  // Repeats an operation on `chain_` while it would block.
  template <typename Operation>
  int Complete(Operation operation);

  int socket_;
  // Buffer, TLS if any, socket.
  BIO* chain_;
  SSL* tls_ = nullptr;
  std::chrono::time_point<Clock, Seconds> deadline_;
};

}  // namespace curvegp::server
