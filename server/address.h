#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace curvegp::server {

struct Address {
  // Without the brackets of an IPv6 address.
  std::string host = {};
  // 0 lets the system choose.
  int port = 0;

  // Takes HOST:PORT and [IPV6]:PORT.
  static absl::StatusOr<Address> Parse(const std::string& text);
  std::string ToString() const;

  // Whether only this machine can reach every address that the host stands for.
  absl::StatusOr<bool> IsLoopback() const;
};

// The error for a port that could not be opened.
absl::Status CannotListen(const Address& address);

}  // namespace curvegp::server
