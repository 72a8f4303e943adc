#include "curvegp/server/server.h"

#include <algorithm>
#include <condition_variable>
#include <optional>
#include <utility>

#include "curvegp/core/status.h"
#include "curvegp/server/health.h"
#include "curvegp/server/http/routes.h"
#include "curvegp/server/methods.h"
#include "curvegp/server/reflection.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

absl::StatusOr<Address> PermittedAddress(const std::string& text, const ServerOptions& options) {
  CURVEGP_ASSIGN_OR_RETURN(const Address address, Address::Parse(text));
  CURVEGP_ASSIGN_OR_RETURN(const bool loopback, address.IsLoopback());
  const bool knows_callers = !options.token_file.empty() || !options.tls.client_ca.empty();
  if (loopback || options.allow_insecure || (!options.tls.cert.empty() && knows_callers)) {
    return address;
  }
  return Error(absl::StatusCode::kFailedPrecondition,
               "refusing to listen on {}, which is beyond loopback, without credentials. Give "
               "--tls-cert and --tls-key with --token-file or --tls-client-ca; or, if something "
               "else protects the port, --allow-insecure.",
               text);
}

std::jthread Every(Seconds period, std::function<void()> task) {
  return std::jthread([period, task = std::move(task)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, period, [&stop] { return stop.stop_requested(); })) task();
  });
}

void LogFailure(std::string_view consequence, const absl::Status& status) {
  if (!status.ok()) spdlog::error("{}: {}", consequence, Message(status));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  std::unique_ptr<Server> server(new Server(options));
  CURVEGP_RETURN_IF_ERROR(server->Open());
  server->WatchFiles();
  return server;
}

Server::Server(const ServerOptions& options)
    : options_(options),
      repository_({options.repository.folder, options.repository.max_versions, plan_.models},
                  metrics_, std::bind_front(&Server::Load, this)) {
  AddPredictionMethods(repository_, dispatcher_);
  AddInferenceMethods(repository_, dispatcher_);
  AddHealthMethods(
      repository_, [this] { return ready(); }, dispatcher_);
  AddReflectionMethod(dispatcher_);
}

// Loading holds the file and its messages beside the model, and beside the version that it
// replaces.
absl::StatusOr<StoredModel> Server::Load(const std::filesystem::path& path) {
  std::error_code absent;
  const size_t bytes = std::filesystem::file_size(path, absent);
  Lease memory(scheduler_.memory(Lane::kBulk));
  // A new model does not wait for callers, who may never leave room. They wait for it.
  memory.Resize(absent ? 0 : 3 * bytes);
  return LoadModel(path);
}

absl::Status Server::Open() {
  spdlog::info("planning for {} MiB: {} for models, {} for large calls, requests of up to {}",
               plan_.memory / kMebibyte, plan_.models / kMebibyte, plan_.bulk.work / kMebibyte,
               plan_.message_bytes / kMebibyte);
  const size_t models = options_.repository.max_bytes;
  if (plan_.message_bytes < options_.max_message_bytes ||
      (models != kUnstated && plan_.models < models)) {
    spdlog::warn("that is less than --max-message-mib or --max-model-mib, for lack of memory");
  }
  CURVEGP_ASSIGN_OR_RETURN(const Address grpc_address, PermittedAddress(options_.listen, options_));
  std::optional<Address> http_address;
  if (!options_.http_listen.empty()) {
    CURVEGP_ASSIGN_OR_RETURN(http_address, PermittedAddress(options_.http_listen, options_));
  }
  CURVEGP_RETURN_IF_ERROR(certificates_.Refresh());
  CURVEGP_RETURN_IF_ERROR(tokens_.Refresh());
  if (audit_log_.enabled()) CURVEGP_RETURN_IF_ERROR(audit_log_.Write(""));
  CURVEGP_RETURN_IF_ERROR(Within("--models", repository_.Refresh()));
  if (!ready()) spdlog::warn("not ready until {} has a model", options_.repository.folder.string());

  const Backend backend = {options_, plan_, certificates_, tokens_, dispatcher_, metrics_};
  if (http_address) {
    const auto route = [this](HttpRequest& request) {
      return Route(request, dispatcher_, [this] { return RenderMetrics(); });
    };
    CURVEGP_ASSIGN_OR_RETURN(http_, HttpServer::Start(*http_address, backend, route));
    spdlog::info("serving HTTP on {}", http_->address().ToString());
  }
  CURVEGP_ASSIGN_OR_RETURN(grpc_, GrpcServer::Start(grpc_address, backend));
  spdlog::info("serving gRPC on {}", grpc_->address().ToString());
  return absl::OkStatus();
}

// On two threads, so that a slow load does not delay the withdrawal of a token.
void Server::WatchFiles() {
  watchers_.push_back(Every(options_.poll, [this, last = absl::OkStatus()]() mutable {
    const absl::Status status = repository_.Refresh();
    if (std::exchange(last, status) != status) LogFailure("keeping the loaded models", status);
  }));
  watchers_.push_back(Every(options_.poll, [this] {
    LogFailure("keeping the old certificate", certificates_.Refresh());
    LogFailure("refusing every token", tokens_.Refresh());
  }));
}

Server::~Server() {
  if (!grpc_) return;
  spdlog::info("draining");
  draining_ = true;
  std::this_thread::sleep_for(options_.drain_delay);
  watchers_.clear();
  const std::jthread closing_http([this] { http_.reset(); });
  grpc_.reset();
}

std::string Server::RenderMetrics() const {
  const auto queue = [](const std::string& lane, const WorkQueue& jobs) {
    return Reading{"curvegp_queue_length",
                   "Calls that wait for a thread.",
                   static_cast<double>(jobs.length()),
                   {{"lane", lane}}};
  };
  std::vector<Reading> readings = {
      {"curvegp_ready", "1 while a model is loaded and the server is not stopping.",
       ready() ? 1.0 : 0.0},
      queue("quick", scheduler_.quick()),
      queue("bulk", scheduler_.bulk()),
      {"curvegp_memory_limit_bytes", "The memory that the server plans for.",
       static_cast<double>(plan_.memory)},
  };
  std::vector<prometheus::MetricFamily> of_models;
  for (const ModelHandle& served : repository_.All()) {
    readings.push_back({"curvegp_model_bytes", "The memory of each loaded version.",
                        static_cast<double>(served->bytes), served->labels()});
    std::ranges::move(served->drift->Collect(), std::back_inserter(of_models));
  }
  return metrics_.Render(readings, std::move(of_models));
}

}  // namespace curvegp::server
