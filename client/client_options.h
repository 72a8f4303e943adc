#pragma once

#include <chrono>
#include <string>

namespace curvegp {

struct ClientOptions {
  // For each call, retries included. Each part of a split batch is one call.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);

  // Predict splits a batch that has more samples or bytes than these.
  int max_samples_per_call = 4096;
  size_t max_bytes_per_call = size_t{2} << 20;

  // Encrypts, and checks the server's certificate. Any of the next four options implies it.
  bool tls = false;
  // The authorities to trust, in PEM. Empty means the system's.
  std::string ca_file = {};
  // This client's certificate and key, for mutual TLS.
  std::string cert_file = {};
  std::string key_file = {};
  // The name in the server's certificate, if it is not the host in the address.
  std::string server_name = {};

  // Holds a bearer token on its first line. Like the certificates, it may change while in use.
  std::string token_file = {};
  // Without TLS a token is sent to this machine only, unless this says that the network is safe.
  bool allow_insecure = false;
};

}  // namespace curvegp
