#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/server/address.h"
#include "curvegp/server/backend.h"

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
};

// The HTTP port, with a thread for each connection.
class HttpServer {
 public:
  // May block.
  using Handler = std::function<HttpResponse(HttpRequest&)>;

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                           const Backend& backend, Handler handler);
  // Takes no more requests, gives those under way until the drain timeout, and cancels the rest.
  ~HttpServer();

  // With the port that was opened.
  const Address& address() const;

 private:
  class Listener;
  explicit HttpServer(std::unique_ptr<Listener> listener);

  std::unique_ptr<Listener> listener_;
};

}  // namespace curvegp::server
