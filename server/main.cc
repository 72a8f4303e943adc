#include <semaphore.h>
#include <sys/resource.h>

#include <csignal>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "curvegp/compat/grpc.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/status.h"
#include "curvegp/core/version.h"
#include "curvegp/server/http/probe.h"
#include "curvegp/server/logging.h"
#include "curvegp/server/server.h"
#include "spdlog/spdlog.h"
#include "tbb/global_control.h"

// jemalloc reads this. An idle server would otherwise keep what unloaded models and past bursts
// once needed.
const char* malloc_conf = "background_thread:true,dirty_decay_ms:5000";

namespace curvegp::server {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

struct Flags {
  ServerOptions server;
  std::string log_level = "info";
  bool log_json = false;
  bool probe = false;
};

void AddSeconds(CLI::App& app, const std::string& name, Seconds& value, double least,
                const std::string& help) {
  const auto set = [&value](double seconds) { value = Seconds(seconds); };
  app.add_option_function<double>(name, set, help)
      ->check(CLI::Range(least, 86400.0).description(""))
      ->type_name("SECONDS")
      ->default_str(fmt::to_string(value.count()));
}

void AddMebibytes(CLI::App& app, const std::string& name, size_t& bytes, int least, int most,
                  const std::string& help) {
  const auto set = [&bytes](int mebibytes) { bytes = mebibytes * kMebibyte; };
  app.add_option_function<int>(name, set, help)
      ->check(CLI::Range(least, most).description(""))
      ->default_str(bytes == kUnstated ? "" : fmt::to_string(bytes / kMebibyte));
}

template <typename Count>
void AddCount(CLI::App& app, const std::string& name, Count& count, int most,
              const std::string& help) {
  app.add_option(name, count, help)
      ->check(CLI::Range(1, most).description(""))
      ->capture_default_str();
}

void AddSecurityFlags(CLI::App& app, ServerOptions& options) {
  CLI::Option* cert =
      app.add_option("--tls-cert", options.tls.cert, "PEM certificate for both ports");
  cert->needs(app.add_option("--tls-key", options.tls.key, "Its PEM key")->needs(cert));
  app.add_option("--tls-client-ca", options.tls.client_ca,
                 "Admit only callers with a certificate from this PEM authority")
      ->needs(cert);
  app.add_option("--token-file", options.token_file,
                 "Admit only callers with one of these bearer tokens, one a line");
  app.add_flag("--allow-insecure", options.allow_insecure,
               "Listen beyond loopback without TLS or without knowing the callers");
}

void AddTuningFlags(CLI::App& app, ServerOptions& options) {
  AddSeconds(app, "--poll", options.poll, 0.001, "How often to look for changed files");
  AddCount(app, "--max-versions", options.repository.max_versions, 10'000,
           "How many of each model's highest versions to keep loaded");
  AddMebibytes(app, "--max-memory-mib", options.max_memory_bytes, 256, 1 << 24,
               "Memory to plan for, if less than the container's or the machine's");
  AddMebibytes(app, "--max-model-mib", options.repository.max_bytes, 1, 1 << 24,
               "The part of it for loaded models, if not a fifth");
  AddMebibytes(app, "--max-message-mib", options.max_message_bytes, 1, 2047, "The largest request");
  AddCount(app, "--max-streams", options.max_streams, 1'000'000, "Open PredictStream calls");
  AddCount(app, "--threads", options.threads, 1024, "How many cores to plan for");
  AddSeconds(app, "--max-wait", options.max_wait, 0.001,
             "Shed a call rather than queue it for longer; bulk work waits 20 times as long");
  AddSeconds(app, "--max-connection-age", options.max_connection_age, 0,
             "Make gRPC clients reconnect, and so find new replicas; 0 for never");
  AddSeconds(app, "--drain-delay", options.drain_delay, 0,
             "After SIGTERM, how long to go on serving while unready");
  AddSeconds(app, "--drain-timeout", options.drain_timeout, 0,
             "After that, how long to wait for calls under way");
}

void AddFlags(CLI::App& app, Flags& flags) {
  app.add_option("--models", flags.server.repository.folder,
                 "The folder of NAME.cgp and NAME/VERSION.cgp files (required)");
  app.add_option("--listen", flags.server.listen, "HOST:PORT for gRPC")->capture_default_str();
  app.add_option("--http-listen", flags.server.http_listen,
                 "HOST:PORT for REST, health and metrics");
  AddSecurityFlags(app, flags.server);
  app.add_option("--audit-log", flags.server.audit_log,
                 "Record every prediction in this file before it is sent");
  AddTuningFlags(app, flags.server);
  app.add_option("--log-level", flags.log_level, "debug adds a line for each call")
      ->check(CLI::IsMember({"debug", "info", "warning", "error"}))
      ->capture_default_str();
  app.add_flag("--log-json", flags.log_json, "Log one JSON object a line");
  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_lnames().front(), {{"-", "_"}});
    option->envname("CURVEGP_" + absl::AsciiStrToUpper(name));
  }
  app.add_flag("--probe", flags.probe, "Exit with 0 if the server on --http-listen is ready");
  app.set_version_flag("--version", std::string(Version()));
}

// A handler rather than sigwait, because OpenBLAS starts threads before main could block signals.
sem_t stop_requested;

// The usual soft limit is kept low only for programs that call select.
void RaiseDescriptorLimit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

absl::Status ServeUntilStopped(const ServerOptions& options) {
  sem_init(&stop_requested, 0, 0);
  for (const int signal : {SIGTERM, SIGINT}) {
    std::signal(signal, [](int) { sem_post(&stop_requested); });
  }
  RaiseDescriptorLimit();
  // The parallel loops of all fits share this many threads.
  const tbb::global_control loops(tbb::global_control::max_allowed_parallelism,
                                  UsableThreads(options.threads));
  CURVEGP_RETURN_IF_ERROR(PrepareBlas());
  spdlog::info("curvegp-server {}, {} threads, OpenBLAS kernel {}", Version(), options.threads,
               BlasKernelName());
  CURVEGP_ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(options));
  while (sem_wait(&stop_requested) != 0) {
  }
  server.reset();
  spdlog::info("stopped");
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  CLI::App app("Serves curvegp models over gRPC and REST.", "curvegp-server");
  Flags flags;
  AddFlags(app, flags);
  try {
    app.parse(argc, argv);
    if (!flags.probe && flags.server.repository.folder.empty())
      throw CLI::RequiredError("--models");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  // A closed connection and an audit log at its size limit are errors like any other.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  compat::TuneForThroughput();
  StartLogging(flags.log_level, flags.log_json);
  const absl::Status status =
      flags.probe ? Probe(flags.server.http_listen) : ServeUntilStopped(flags.server);
  if (status.ok()) return 0;
  spdlog::error(Message(status));
  return kFailure;
}

}  // namespace
}  // namespace curvegp::server

int main(int argc, char** argv) { return curvegp::server::Main(argc, argv); }
