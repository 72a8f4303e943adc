#pragma once

#include <atomic>
#include <memory>

#include "curvegp/server/certificates.h"
#include "curvegp/server/options.h"
#include "httplib.h"

namespace curvegp::server {

// One caller's socket, with or without TLS, for cpp-httplib to read requests from. The library's
// own streams would buffer a header without end, and wait for a trickle forever.
class Connection final : public httplib::Stream {
 public:
  // `socket` is left for the caller to close. `identity` is null for plain HTTP.
  Connection(int socket, const TlsIdentity* identity);
  ~Connection() override;

  // False if the caller stays silent for long, or `stopping` turns true first.
  bool AwaitRequest(const std::atomic<bool>& stopping);
  // Reads fail after this many bytes, and reads and writes after this long.
  void Allow(size_t bytes, Seconds time);
  bool Flush();

  // Whether the caller showed a certificate that the authority signed.
  bool certified() const;
  bool hung_up() const;

  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  ssize_t read(char* data, size_t size) override;
  ssize_t write(const char* data, size_t size) override;
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return socket_; }

 private:
  bool Poll(short events, Seconds time) const;
  // Repeats an operation on `chain_` while it would block.
  template <typename Operation>
  int Complete(Operation operation);

  int socket_;
  // Buffer, TLS if any, socket.
  BIO* chain_;
  SSL* tls_ = nullptr;
  size_t bytes_left_ = 0;
  std::chrono::time_point<Clock, Seconds> deadline_;
};

}  // namespace curvegp::server
