#include "curvegp/server/http/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <climits>

#include "openssl/ssl.h"

namespace curvegp::server {
namespace {

// Longer than load balancers keep theirs, so that they are not caught reusing a closed one.
constexpr Seconds kIdleTime{75};
constexpr Seconds kStopCheckInterval{0.1};
constexpr Seconds kLinger{1};

}  // namespace

Connection::Connection(int socket, SSL_CTX* tls, Side side)
    : socket_(socket), chain_(BIO_new_socket(socket, BIO_NOCLOSE)) {
  if (tls != nullptr) {
    chain_ = BIO_push(BIO_new_ssl(tls, side == Side::kClient), chain_);
    BIO_get_ssl(chain_, &tls_);
  }
  chain_ = BIO_push(BIO_new(BIO_f_buffer()), chain_);
}

// Closing with input unread resets the connection, and the caller may then never see its refusal.
Connection::~Connection() {
  if (tls_ != nullptr) SSL_shutdown(tls_);
  shutdown(socket_, SHUT_WR);
  const auto end = Clock::now() + kLinger;
  std::array<char, 16384> discarded;
  while (Clock::now() < end && Poll(POLLIN, kStopCheckInterval) &&
         recv(socket_, discarded.data(), discarded.size(), 0) > 0) {
  }
  BIO_free_all(chain_);
}

bool Connection::Poll(short events, Seconds time) const {
  pollfd entry = {.fd = socket_, .events = events, .revents = 0};
  return poll(&entry, 1, std::max(0, static_cast<int>(1000 * time.count()))) > 0;
}

bool Connection::AwaitRequest(const std::atomic<bool>& stopping) {
  for (const auto end = Clock::now() + kIdleTime; Clock::now() < end;) {
    if (BIO_pending(chain_) > 0 || Poll(POLLIN, kStopCheckInterval)) return true;
    if (stopping) break;
  }
  return false;
}

template <typename Operation>
int Connection::Complete(Operation operation) {
  while (!late()) {
    const int result = operation();
    if (result > 0 || !BIO_should_retry(chain_)) return result;
    Poll(BIO_should_write(chain_) ? POLLOUT : POLLIN, deadline_ - Clock::now());
  }
  return -1;
}

size_t Connection::ReadSome(std::span<char> space) {
  if (space.empty()) return 0;
  const int wanted = static_cast<int>(std::min(space.size(), size_t{INT_MAX}));
  return std::max(0, Complete([&] { return BIO_read(chain_, space.data(), wanted); }));
}

bool Connection::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const int wanted = static_cast<int>(std::min(bytes.size(), size_t{INT_MAX}));
    const int count = Complete([&] { return BIO_write(chain_, bytes.data(), wanted); });
    if (count <= 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool Connection::Flush() {
  return Complete([this] { return static_cast<int>(BIO_flush(chain_)); }) > 0;
}

bool Connection::certified() const {
  return tls_ != nullptr && SSL_get0_peer_certificate(tls_) != nullptr &&
         SSL_get_verify_result(tls_) == X509_V_OK;
}

bool Connection::hung_up() const { return Poll(POLLRDHUP, Seconds(0)); }

}  // namespace curvegp::server
