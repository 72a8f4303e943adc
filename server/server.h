#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/server/certificates.h"
#include "curvegp/server/dispatcher.h"
#include "curvegp/server/grpc/grpc_server.h"
#include "curvegp/server/http/http_server.h"
#include "curvegp/server/metrics.h"
#include "curvegp/server/options.h"
#include "curvegp/server/repository.h"
#include "curvegp/server/scheduler.h"
#include "curvegp/server/tokens.h"

namespace curvegp::server {

// curvegp-server: a repository of models behind a gRPC port and, optionally, an HTTP port.
class Server {
 public:
  // Loads the models, then opens the ports. The process must ignore SIGPIPE.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Drains: turns unready, serves on through the drain delay, then finishes the calls under way.
  ~Server();

  const Address& grpc_address() const { return grpc_->address(); }

 private:
  explicit Server(const ServerOptions& options);

  absl::Status Open();
  absl::StatusOr<StoredModel> Load(const std::filesystem::path& path);
  void WatchFiles();
  bool ready() const { return !draining_ && !repository_.empty(); }
  std::string RenderMetrics() const;

  const ServerOptions options_;
  const Plan plan_ = Plan::For(options_);
  Certificates certificates_{options_.tls};
  Tokens tokens_{options_.token_file};
  Metrics metrics_;
  Repository repository_;
  Scheduler scheduler_{options_, plan_};
  AuditLog audit_log_{options_.audit_log};
  Dispatcher dispatcher_{scheduler_, metrics_, audit_log_};
  std::atomic<bool> draining_ = false;

  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<GrpcServer> grpc_;
  std::vector<std::jthread> watchers_;
};

}  // namespace curvegp::server
