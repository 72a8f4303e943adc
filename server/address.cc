#include "curvegp/server/address.h"

#include <netinet/in.h>

#include "absl/strings/numbers.h"
#include "curvegp/core/status.h"

namespace curvegp::server {
namespace {

bool IsLoopbackAddress(const addrinfo& entry) {
  if (entry.ai_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(entry.ai_addr)->sin6_addr);
  }
  const uint32_t bits = ntohl(reinterpret_cast<const sockaddr_in*>(entry.ai_addr)->sin_addr.s_addr);
  return bits >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

}  // namespace

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  Address address = {.host = text.substr(0, colon)};
  if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
  }
  if (colon == std::string::npos || address.host.empty() ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return InvalidArgument("\"{}\" is not HOST:PORT, such as 127.0.0.1:50051", text);
  }
  return address;
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

absl::StatusOr<Address::Places> Address::Resolve() const {
  addrinfo wanted = {};
  wanted.ai_flags = AI_PASSIVE;
  wanted.ai_socktype = SOCK_STREAM;
  const char* name = host == "0.0.0.0" || host == "::" ? nullptr : host.c_str();
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(name, std::to_string(port).c_str(), &wanted, &first);
      error != 0) {
    return InvalidArgument("the host of {} is unknown: {}", ToString(), gai_strerror(error));
  }
  return Places(first, freeaddrinfo);
}

absl::StatusOr<bool> Address::IsLoopback() const {
  CURVEGP_ASSIGN_OR_RETURN(const Places places, Resolve());
  for (const addrinfo* entry = places.get(); entry != nullptr; entry = entry->ai_next) {
    if (!IsLoopbackAddress(*entry)) return false;
  }
  return true;
}

}  // namespace curvegp::server
