#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "curvegp/compat/grpc.h"
#include "curvegp/server/memory_file.h"
#include "curvegp/server/options.h"
#include "curvegp/server/watched_file.h"
#include "openssl/types.h"

namespace curvegp::server {

// The identity that both ports present to new connections. One thread at a time may call Refresh,
// and any may call `context`.
class Certificates {
 public:
  explicit Certificates(const TlsFiles& files)
      : cert_(files.cert), key_(files.key), client_ca_(files.client_ca) {}

  // Takes up changed files. If they do not work, as halfway through a rotation, the old ones stay.
  absl::Status Refresh();

  bool enabled() const { return !cert_.path().empty(); }
  bool mutual() const { return !client_ca_.path().empty(); }
  // For HTTP, and null unless enabled. It verifies a client's certificate but does not demand one,
  // so that probes connect.
  std::shared_ptr<SSL_CTX> context() const;
  // For gRPC, which watches files. These are copies that are known to work together: of the
  // originals it would take up a key that does not match, and then refuse every connection.
  compat::PemFiles checked_files() const { return {pair_.path(), pair_.path(), authority_.path()}; }

 private:
  WatchedFile cert_;
  WatchedFile key_;
  WatchedFile client_ca_;
  // The key and its certificate in one file, so that they change together.
  MemoryFile pair_;
  MemoryFile authority_;
  mutable std::mutex mutex_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace curvegp::server
