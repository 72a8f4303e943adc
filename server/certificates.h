#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "curvegp/server/options.h"
#include "curvegp/server/watched_file.h"
#include "openssl/types.h"

namespace curvegp::server {

// A certificate, key and authority that were found to work together.
struct TlsIdentity {
  // In PEM, for gRPC.
  std::string cert;
  std::string key;
  std::string client_ca;
  // For HTTP. It verifies a client's certificate but does not demand one, so that probes connect.
  std::shared_ptr<SSL_CTX> context;
};

// The identity that both ports present to new connections. One thread at a time may call Refresh,
// and any may call the rest.
class Certificates {
 public:
  explicit Certificates(const TlsFiles& files)
      : cert_(files.cert), key_(files.key), client_ca_(files.client_ca) {}

  // Takes up changed files. If they do not work, as halfway through a rotation, the old ones stay.
  absl::Status Refresh();

  bool enabled() const { return !cert_.path().empty(); }
  bool mutual() const { return !client_ca_.path().empty(); }
  // Null unless enabled.
  std::shared_ptr<const TlsIdentity> current() const;

 private:
  WatchedFile cert_;
  WatchedFile key_;
  WatchedFile client_ca_;
  mutable std::mutex mutex_;
  std::shared_ptr<const TlsIdentity> current_;
};

}  // namespace curvegp::server
