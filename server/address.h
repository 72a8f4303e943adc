#pragma once

#include <netdb.h>

#include <memory>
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

  using Places = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;
  // The list of what the host stands for. 0.0.0.0 and :: each stand for both.
  absl::StatusOr<Places> Resolve() const;

  // Whether only this machine can reach every address that the host stands for.
  absl::StatusOr<bool> IsLoopback() const;
};

}  // namespace curvegp::server
