#include "curvegp/compat/grpc.h"

#include <cstdlib>

#include "absl/synchronization/mutex.h"
#include "grpcpp/version_info.h"

#if GRPC_CPP_VERSION_MINOR > 51
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#else
#include "google/protobuf/stubs/logging.h"
#include "grpc/support/log.h"
#endif

namespace curvegp::compat {
namespace {

namespace tls = grpc::experimental;

using google::protobuf::util::JsonPrintOptions;
using Provider = std::shared_ptr<tls::CertificateProviderInterface>;

void (*log_entry)(std::string_view text, bool fatal) = nullptr;

#if GRPC_CPP_VERSION_MINOR > 51

void Watch(const Provider& provider, const PemFiles& files, tls::TlsCredentialsOptions& options) {
  if (!files.authority.empty()) options.set_root_certificate_provider(provider);
  if (!files.cert.empty()) options.set_identity_certificate_provider(provider);
}

tls::TlsServerCredentialsOptions ServerOptions(const Provider& provider) {
  return tls::TlsServerCredentialsOptions::Create(provider).value();
}

constexpr auto kPrintsDefaults = &JsonPrintOptions::always_print_fields_with_no_presence;

// These releases read and write sockets on threads of their own unless told otherwise. Handing each
// call to and from those would more than halve the rate of small calls.
void KeepSocketsOnOurThreads() {
  setenv("GRPC_EXPERIMENTS", "-event_engine_listener,-event_engine_client", /*overwrite=*/0);
}

class Sink final : public absl::LogSink {
  void Send(const absl::LogEntry& entry) override {
    log_entry(entry.text_message(), entry.log_severity() == absl::LogSeverity::kFatal);
  }
};

void RedirectLogs() {
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new Sink);
}

#else

void Watch(const Provider& provider, const PemFiles& files, tls::TlsCredentialsOptions& options) {
  options.set_certificate_provider(provider);
  if (!files.authority.empty()) options.watch_root_certs();
  if (!files.cert.empty()) options.watch_identity_key_cert_pairs();
}

tls::TlsServerCredentialsOptions ServerOptions(const Provider& provider) {
  return tls::TlsServerCredentialsOptions(provider);
}

constexpr auto kPrintsDefaults = &JsonPrintOptions::always_print_primitive_fields;

void KeepSocketsOnOurThreads() {}

void RedirectLogs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    const std::string_view text = entry->message;
    log_entry(text, text.starts_with("assertion failed"));
  });
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel level, const char*, int, const std::string& text) {
        log_entry(text, level == google::protobuf::LOGLEVEL_FATAL);
      });
}

#endif

Provider Watcher(const PemFiles& files) {
  return std::make_shared<tls::FileWatcherCertificateProvider>(
      files.key, files.cert, files.authority, /*refresh_interval_sec=*/1);
}

}  // namespace

std::shared_ptr<grpc::ChannelCredentials> ClientTls(const PemFiles& files) {
  if (files.authority.empty() && files.cert.empty()) return grpc::SslCredentials({});
  tls::TlsChannelCredentialsOptions options;
  Watch(Watcher(files), files, options);
  return tls::TlsCredentials(options);
}

std::shared_ptr<grpc::ServerCredentials> ServerTls(const PemFiles& files) {
  const Provider provider = Watcher(files);
  tls::TlsServerCredentialsOptions options = ServerOptions(provider);
  Watch(provider, files, options);
  options.set_cert_request_type(files.authority.empty()
                                    ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                    : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  return tls::TlsServerCredentials(options);
}

void PrintDefaults(JsonPrintOptions& options) { options.*kPrintsDefaults = true; }

void TuneForThroughput() {
  // Debian's Abseil has this on, which costs a third of gRPC's throughput.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  KeepSocketsOnOurThreads();
  // Each network thread then watches its own connections. With epoll, one thread watches them all
  // and wakes the others, which halves the rate of small calls.
  setenv("GRPC_POLL_STRATEGY", "poll", /*overwrite=*/0);
}

void CaptureLogs(void (*log)(std::string_view text, bool fatal)) {
  log_entry = log;
  RedirectLogs();
}

}  // namespace curvegp::compat
