// All that has to be written one way for Debian's gRPC 1.51 and Protocol Buffers 3.21, and another
// for current releases.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "google/protobuf/util/json_util.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/security/server_credentials.h"

namespace curvegp::compat {

// Paths of PEM files, which gRPC reads again every second. Those that are not used are empty.
struct PemFiles {
  std::string key = {};
  std::string cert = {};
  std::string authority = {};
};

// Without an authority, it trusts the system's.
std::shared_ptr<grpc::ChannelCredentials> ClientTls(const PemFiles& files);

// With an authority, it demands a certificate from each client.
std::shared_ptr<grpc::ServerCredentials> ServerTls(const PemFiles& files);

// Has fields printed also when they are zero or empty.
void PrintDefaults(google::protobuf::util::JsonPrintOptions& options);

// Sets gRPC up for the highest rate of small calls. Call it before gRPC is first used.
void TuneForThroughput();

// Sends what gRPC and Protocol Buffers would print to `log` instead. Call it once. After a fatal
// entry the process aborts.
void CaptureLogs(void (*log)(std::string_view text, bool fatal));

}  // namespace curvegp::compat
