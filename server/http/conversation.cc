// Boost.Beast reads and writes HTTP here, on a stream of ours that bounds the time for each part.
#include "curvegp/server/http/conversation.h"

#include <array>
#include <charconv>
#include <optional>

#include "boost/beast/core/buffers_range.hpp"
#include "boost/beast/core/flat_buffer.hpp"
#include "boost/beast/http/buffer_body.hpp"
#include "boost/beast/http/empty_body.hpp"
#include "boost/beast/http/parser.hpp"
#include "boost/beast/http/read.hpp"
#include "boost/beast/http/write.hpp"
#include "curvegp/core/status.h"
#include "curvegp/server/http/connection.h"
#include "curvegp/server/http/inflater.h"

namespace curvegp::server {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

constexpr size_t kMaxHeadBytes = 32 * 1024;
constexpr Seconds kHeadTime{10};
constexpr Seconds kBodyTime{60};

// A Connection as Beast's SyncReadStream and SyncWriteStream, which fix these names. Beast calls
// only the overloads that report errors, and the others need not be defined.
// NOLINTBEGIN(readability-identifier-naming)
struct Stream {
  template <typename Buffers>
  size_t read_some(const Buffers& buffers, beast::error_code& error) {
    const auto space = *beast::buffers_range_ref(buffers).begin();
    const size_t count =
        connection.ReadSome({static_cast<char*>(space.data()), std::min(space.size(), bytes_left)});
    error = count > 0 ? beast::error_code() : boost::asio::error::eof;
    if (bytes_left == 0) error = http::error::header_limit;
    bytes_left -= count;
    return count;
  }

  template <typename Buffers>
  size_t write_some(const Buffers& buffers, beast::error_code& error) {
    error = {};
    for (const auto part : beast::buffers_range_ref(buffers)) {
      if (!connection.Write({static_cast<const char*>(part.data()), part.size()}))
        error = boost::asio::error::broken_pipe;
    }
    return beast::buffer_bytes(buffers);
  }

  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);

  Connection& connection;
  // Beast 1.74 applies its limit to each piece of a request's head, and not to the whole.
  size_t bytes_left = kMaxHeadBytes;
};
// NOLINTEND(readability-identifier-naming)

std::string DecodedPath(beast::string_view target) {
  target = target.substr(0, target.find('?'));
  std::string path;
  for (const char* at = target.data(); at != target.data() + target.size(); ++at) {
    unsigned char byte = 0;
    const bool escape = *at == '%' && target.data() + target.size() - at >= 3 &&
                        std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    path += escape ? static_cast<char>(byte) : *at;
    if (escape) at += 2;
  }
  return path;
}

// One request, from its first byte to the last of its response.
class Request final : public HttpRequest {
 public:
  Request(HttpPort& port, Connection& connection, beast::flat_buffer& buffer, bool crowded)
      : port_(port), connection_(connection), buffer_(buffer), crowded_(crowded) {
    parser_.header_limit(kMaxHeadBytes);
    // ReadBody checks the size, once the caller is known to have a right to an explanation.
    parser_.body_limit(UINT64_MAX);
  }

  // False if the connection cannot take another.
  bool Serve() {
    connection_.Allow(kHeadTime);
    beast::error_code error;
    http::read_header(stream_, buffer_, parser_, error);
    if (error == http::error::end_of_stream) return false;
    stream_.bytes_left = SIZE_MAX;
    const HttpResponse response = error ? Unreadable(error) : Answer();
    body_memory_.Resize(0);
    // What is left of a body would be taken for the next request.
    const bool reusable = parser_.is_done() && parser_.keep_alive() && !crowded_ && !port_.stopping;
    return Send(response, reusable) && reusable;
  }

  bool is_post() const override { return parser_.get().method() == http::verb::post; }
  const std::string& path() const override { return path_; }
  std::string Header(const std::string& name) const override {
    return std::string(parser_.get()[name]);
  }
  bool hung_up() const override { return connection_.hung_up(); }

  absl::Status Admit() const override {
    if (port_.backend.certificates.mutual() && !connection_.certified()) {
      return absl::UnauthenticatedError("this server needs a client certificate");
    }
    CURVEGP_RETURN_IF_ERROR(port_.backend.tokens.Check(Header("Authorization")));
    if (!crowded_) return absl::OkStatus();
    return Error(absl::StatusCode::kResourceExhausted,
                 "the server has its limit of {} HTTP connections open",
                 port_.backend.plan.http_connections);
  }

  absl::StatusOr<std::string> ReadBody() override {
    const size_t declared = parser_.content_length().value_or(0);
    CURVEGP_RETURN_IF_ERROR(CheckSize(declared));
    CURVEGP_ASSIGN_OR_RETURN(const bool compressed, IsCompressed());
    connection_.Allow(kBodyTime);
    if (beast::iequals(parser_.get()[http::field::expect], "100-continue")) {
      connection_.Write("HTTP/1.1 100 Continue\r\n\r\n");
      connection_.Flush();
    }
    std::string body;
    body.reserve(declared);
    const Inflater::Take append = [&](std::string_view piece) {
      CURVEGP_RETURN_IF_ERROR(Reserve(body.size() + piece.size()));
      body += piece;
      return absl::OkStatus();
    };
    std::optional<Inflater> inflater;
    if (compressed) inflater.emplace();
    for (std::array<char, 16384> space; !parser_.is_done();) {
      CURVEGP_ASSIGN_OR_RETURN(const std::string_view piece, ReadPiece(space));
      CURVEGP_RETURN_IF_ERROR(inflater ? inflater->Add(piece, append) : append(piece));
    }
    if (inflater && !inflater->finished())
      return InvalidArgument("the compressed body is cut short");
    return body;
  }

 private:
  HttpResponse Unreadable(const beast::error_code& error) const {
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      return ErrorResponse(431, fmt::format("the headers are longer than {} bytes", kMaxHeadBytes));
    }
    if (connection_.late()) {
      return ErrorResponse(408,
                           fmt::format("the headers took over {} s to arrive", kHeadTime.count()));
    }
    return ErrorResponse(400, "the request is not valid HTTP: " + error.message());
  }

  HttpResponse Answer() {
    const http::verb method = parser_.get().method();
    if (method != http::verb::get && method != http::verb::head && !is_post()) {
      HttpResponse response = ErrorResponse(405, "the server takes only GET, HEAD and POST");
      response.headers["Allow"] = "GET, HEAD, POST";
      return response;
    }
    path_ = DecodedPath(parser_.get().target());
    return port_.handler(*this);
  }

  bool Send(const HttpResponse& response, bool reusable) {
    http::response<http::empty_body> head;
    head.result(response.status);
    head.set(http::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) head.set(name, value);
    head.content_length(response.body.size());
    head.set(http::field::connection, reusable ? "keep-alive" : "close");
    connection_.Allow(TimeToReceive(response.body.size()));
    beast::error_code error;
    http::write(stream_, head, error);
    const bool bodiless = parser_.get().method() == http::verb::head;
    return !error && (bodiless || connection_.Write(response.body)) && connection_.Flush();
  }

  absl::StatusOr<bool> IsCompressed() const {
    const beast::string_view encoding = parser_.get()[http::field::content_encoding];
    if (encoding.empty() || beast::iequals(encoding, "identity")) return false;
    if (beast::iequals(encoding, "gzip") || beast::iequals(encoding, "deflate")) return true;
    return InvalidArgument("the Content-Encoding must be gzip or deflate");
  }

  absl::StatusOr<std::string_view> ReadPiece(std::span<char> space) {
    http::buffer_body::value_type& body = parser_.get().body();
    body.data = space.data();
    body.size = space.size();
    beast::error_code error;
    http::read(stream_, buffer_, parser_, error);
    if (error && error != http::error::need_buffer)
      return InvalidArgument("the body is cut short, late or wrongly encoded");
    return std::string_view(space.data(), space.size() - body.size);
  }

  absl::Status CheckSize(size_t bytes) const {
    const size_t limit = port_.backend.plan.message_bytes;
    if (bytes <= limit) return absl::OkStatus();
    return Error(absl::StatusCode::kOutOfRange,
                 "the body is larger than {} bytes. Split the batch.", limit);
  }

  absl::Status Reserve(size_t bytes) {
    CURVEGP_RETURN_IF_ERROR(CheckSize(bytes));
    if (body_memory_.TryResize(bytes)) return absl::OkStatus();
    return absl::ResourceExhaustedError("the server is receiving too much. Try again shortly.");
  }

  HttpPort& port_;
  Connection& connection_;
  beast::flat_buffer& buffer_;
  const bool crowded_;
  Stream stream_{connection_};
  http::request_parser<http::buffer_body> parser_;
  std::string path_;
  Lease body_memory_{port_.bodies};
};

}  // namespace

void Converse(HttpPort& port, int socket, bool crowded) {
  Connection connection(socket, port.backend.certificates.context().get());
  // Its limit also bounds the lines between a body's chunks. Beast reads as much as it has room
  // for.
  beast::flat_buffer buffer(kMaxHeadBytes + 1);
  buffer.reserve(buffer.max_size());
  // A spare place must not be held by a caller that says nothing.
  while (crowded || buffer.size() > 0 || connection.AwaitRequest(port.stopping)) {
    if (!Request(port, connection, buffer, crowded).Serve()) return;
  }
}

}  // namespace curvegp::server
