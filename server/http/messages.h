// A request and its response, apart from how they travel.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/server/memory_budget.h"
#include "curvegp/wire/inference/json_writer.h"

namespace curvegp::server {

class HttpRequest {
 public:
  virtual ~HttpRequest() = default;

  virtual bool is_post() const = 0;
  // With percent escapes decoded.
  virtual const std::string& path() const = 0;
  // Empty if absent.
  virtual std::string Header(const std::string& name) const = 0;
  // OK if the caller has the credentials that the server wants, and the server has room for it.
  virtual absl::Status Admit() const = 0;
  // Decompressed. OutOfRange if it is larger than a message may be.
  virtual absl::StatusOr<std::string> ReadBody() = 0;
  virtual bool hung_up() const = 0;
};

struct HttpResponse {
  int status = 200;
  std::string body = {};
  std::string content_type = "application/json";
  std::map<std::string, std::string> headers = {};
  // What the body holds until it has been sent.
  Lease memory = {};
};

inline HttpResponse ErrorResponse(int status, std::string_view message) {
  return {status, wire::ErrorJson(message)};
}

// May block.
using HttpHandler = std::function<HttpResponse(HttpRequest&)>;

}  // namespace curvegp::server
