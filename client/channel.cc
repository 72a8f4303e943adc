#include "curvegp/client/channel.h"

#include <arpa/inet.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvegp/compat/grpc.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

namespace curvegp {
namespace {

// No call changes the server, so all are safe to retry. CANCELLED is what a call gets when it
// reaches a replica in the instant that it stops; a call that this side cancels is never retried.
constexpr char kServiceConfig[] = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [
    {"name": [{"service": "curvegp.v1.PredictionService", "method": "PredictStream"}]},
    {"name": [{"service": "curvegp.v1.PredictionService"}],
     "retryPolicy": {
       "maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "2s", "backoffMultiplier": 2.5,
       "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED"]}}]
})";

constexpr int kRetryBufferBytes = 64 << 20;

bool UsesTls(const ClientOptions& options) {
  return options.tls || !options.ca_file.empty() || !options.cert_file.empty() ||
         !options.server_name.empty();
}

bool StaysLocal(const ClientOptions& options) {
  return !UsesTls(options) && !options.token_file.empty() && !options.allow_insecure;
}

std::shared_ptr<grpc::ChannelCredentials> Credentials(const ClientOptions& options) {
  if (StaysLocal(options)) return grpc::experimental::LocalCredentials(LOCAL_TCP);
  if (!UsesTls(options)) return grpc::InsecureChannelCredentials();
  return compat::ClientTls({options.key_file, options.cert_file, options.ca_file});
}

bool IsLoopback(absl::string_view replica) {
  const std::string host(
      absl::StripPrefix(absl::StripSuffix(replica.substr(0, replica.rfind(':')), "]"), "["));
  in_addr v4 = {};
  in6_addr v6 = {};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1)
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  return inet_pton(AF_INET6, host.c_str(), &v6) == 1 ? IN6_IS_ADDR_LOOPBACK(&v6)
                                                     : host == "localhost";
}

grpc::ChannelArguments Arguments(const std::string& address, const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  // A proxy would carry a call to loopback, and its token, off this machine.
  const std::vector<absl::string_view> replicas = absl::StrSplit(address, ',');
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY,
                   !std::all_of(replicas.begin(), replicas.end(), IsLoopback));
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, kRetryBufferBytes);
  // By default gRPC waits up to two minutes to notice that a replica is back.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // A replica whose machine has died closes no connection. Its calls move on after two of these.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (!options.server_name.empty()) arguments.SetSslTargetNameOverride(options.server_name);
  return arguments;
}

std::string Target(const std::string& address) {
  const bool bare_list = absl::StrContains(address, ',') && absl::ascii_isdigit(address.front());
  return bare_list ? "ipv4:" + address : address;
}

absl::StatusOr<std::string> ReadToken(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  const absl::string_view token =
      absl::StripAsciiWhitespace(absl::StripPrefix(line, "\xEF\xBB\xBF"));
  // gRPC aborts on a header that is not printable ASCII.
  if (token.empty() || !std::all_of(token.begin(), token.end(), absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, ": the first line must be a token, in ASCII and without spaces"));
  }
  return absl::StrCat(token);
}

}  // namespace

absl::Status CheckOptions(const std::string& address, const ClientOptions& options) {
  if (!absl::StrContains(address, ':') || absl::StartsWith(address, "http://") ||
      absl::StartsWith(address, "https://")) {
    return absl::InvalidArgumentError(
        absl::StrCat("the server's address must be HOST:PORT, not \"", address, "\""));
  }
  if (options.cert_file.empty() != options.key_file.empty()) {
    return absl::InvalidArgumentError("mutual TLS needs both a certificate and its key");
  }
  for (const std::string& path :
       {options.ca_file, options.cert_file, options.key_file, options.token_file}) {
    if (!path.empty() && !std::ifstream(path)) {
      return absl::NotFoundError(absl::StrCat(path, ": cannot be read"));
    }
  }
  return absl::OkStatus();
}

Channel::Channel(std::string address, ClientOptions options)
    : address_(std::move(address)),
      options_(std::move(options)),
      stub_(v1::PredictionService::NewStub(grpc::CreateCustomChannel(
          Target(address_), Credentials(options_), Arguments(address_, options_)))) {}

absl::Status Channel::AddToken(grpc::ClientContext& context) const {
  if (options_.token_file.empty()) return absl::OkStatus();
  const absl::StatusOr<std::string> token = ReadToken(options_.token_file);
  if (token.ok()) context.AddMetadata("authorization", "Bearer " + *token);
  return token.status();
}

absl::Status Channel::Explained(const grpc::Status& status) const {
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  if (code == absl::StatusCode::kDeadlineExceeded) {
    return {code, absl::StrCat(address_, " did not answer in ", options_.timeout.count(), " ms")};
  }
  if (code != absl::StatusCode::kUnavailable) return {code, status.error_message()};
  return {code,
          absl::StrCat(address_, " is unavailable (", status.error_message(),
                       "). Check that the server runs there and that both sides agree on TLS.",
                       StaysLocal(options_) ? " Without TLS, a token goes to loopback only." : "")};
}

}  // namespace curvegp
