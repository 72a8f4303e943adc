#include "curvegp/server/http/http_server.h"

#include <condition_variable>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>

#include "curvegp/core/status.h"
#include "curvegp/server/http/connection.h"

namespace curvegp::server {
namespace {

constexpr size_t kMaxConnections = 512;
// Beyond that, each gets a single answer: a refusal, unless it is a health check.
constexpr size_t kSpareConnections = 64;
constexpr size_t kMaxHeadBytes = 32 * 1024;
constexpr Seconds kHeadTime{10};
constexpr Seconds kBodyTime{60};

// The connection that this thread serves. cpp-httplib has no way to pass it to a handler.
struct Session {
  Connection& connection;
  bool crowded;
  bool reusable = false;
};
thread_local Session* session = nullptr;

class Request final : public HttpRequest {
 public:
  Request(const Backend& backend, std::atomic<size_t>& buffered, const httplib::Request& request,
          const httplib::ContentReader* reader)
      : backend_(backend), buffered_(buffered), request_(request), reader_(reader) {}
  ~Request() override { buffered_ -= received_; }

  bool is_post() const override { return reader_ != nullptr; }
  const std::string& path() const override { return request_.path; }
  std::string Header(const std::string& name) const override {
    return request_.get_header_value(name);
  }
  bool hung_up() const override { return session_.connection.hung_up(); }

  absl::Status Admit() const override {
    if (backend_.certificates.mutual() && !session_.connection.certified()) {
      return absl::UnauthenticatedError("this server needs a client certificate");
    }
    CURVEGP_RETURN_IF_ERROR(backend_.tokens.Check(Header("Authorization")));
    if (!session_.crowded) return absl::OkStatus();
    return Error(absl::StatusCode::kResourceExhausted,
                 "the server has its limit of {} HTTP connections open", kMaxConnections);
  }

  absl::StatusOr<std::string> ReadBody() override {
    std::string body;
    if (!has_body()) return body;
    CURVEGP_RETURN_IF_ERROR(CheckSize(request_.get_header_value<uint64_t>("Content-Length")));
    // Chunks add their own lengths to the body's.
    session_.connection.Allow(2 * backend_.options.max_message_bytes, kBodyTime);
    absl::Status status;
    body_read_ = (*reader_)([&](const char* data, size_t size) {
      status = Reserve(size);
      body.append(data, size);
      return status.ok();
    });
    CURVEGP_RETURN_IF_ERROR(status);
    if (!body_read_) return InvalidArgument("the body is cut short, late or wrongly encoded");
    return body;
  }

  // What is left of a body would be taken for the next request.
  bool consumed() const { return body_read_ || !has_body(); }

 private:
  bool has_body() const {
    return request_.has_header("Transfer-Encoding") ||
           request_.get_header_value<uint64_t>("Content-Length") > 0;
  }

  absl::Status CheckSize(size_t bytes) const {
    if (bytes <= backend_.options.max_message_bytes) return absl::OkStatus();
    return Error(absl::StatusCode::kOutOfRange,
                 "the body is larger than {} bytes. Split the batch.",
                 backend_.options.max_message_bytes);
  }

  absl::Status Reserve(size_t bytes) {
    received_ += bytes;
    if ((buffered_ += bytes) <= backend_.options.buffer_bytes()) return CheckSize(received_);
    return absl::ResourceExhaustedError("the server is receiving too much. Try again shortly.");
  }

  const Backend& backend_;
  std::atomic<size_t>& buffered_;
  const httplib::Request& request_;
  const httplib::ContentReader* reader_;
  Session& session_ = *session;
  size_t received_ = 0;
  bool body_read_ = false;
};

// Turns off what cpp-httplib would do unasked: ranges, forms and slow compression.
void Simplify(httplib::Request& request) {
  request.ranges.clear();
  request.headers.erase("Accept-Encoding");
  request.headers.erase("Content-Type");
}

}  // namespace

// cpp-httplib binds the port, and reads and writes HTTP. Connections are accepted here.
class HttpServer::Listener : private httplib::Server {
 public:
  Listener(const Backend& backend, HttpServer::Handler handler)
      : backend_(backend), handler_(std::move(handler)) {
    // The default would also let a second server share the port.
    set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    set_keep_alive_max_count(1'000'000).set_keep_alive_timeout(60);
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (request.method == "POST") return HandlerResponse::Unhandled;
      if (request.method == "GET" || request.method == "HEAD") {
        Answer(request, nullptr, response);
      } else {
        response.status = 405;
      }
      return HandlerResponse::Handled;
    });
    Post("[^]*",
         [this](const httplib::Request& request, httplib::Response& response,
                const httplib::ContentReader& reader) { Answer(request, &reader, response); });
  }

  ~Listener() override {
    if (!acceptor_.joinable()) return;
    stopping_ = true;
    shutdown(svr_sock_, SHUT_RDWR);
    acceptor_.join();
    close(svr_sock_);
    std::unique_lock lock(mutex_);
    const auto all_closed = [this] { return sockets_.empty(); };
    if (closed_.wait_for(lock, backend_.options.drain_timeout, all_closed)) return;
    for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);
    closed_.wait(lock, all_closed);
  }

  absl::Status Open(const Address& address) {
    address_ = address;
    if (address.port == 0) address_.port = bind_to_any_port(address.host);
    if (address.port == 0 ? address_.port < 0 : !bind_to_port(address.host, address.port)) {
      return CannotListen(address);
    }
    // The library's backlog is five.
    ::listen(svr_sock_, SOMAXCONN);
    acceptor_ = std::thread([this] { AcceptAll(); });
    return absl::OkStatus();
  }

  const Address& address() const { return address_; }

 private:
  void AcceptAll() {
    while (!stopping_) {
      const size_t open = OpenConnections();
      const bool room = open < kMaxConnections + kSpareConnections;
      const int socket = room ? accept4(svr_sock_, nullptr, nullptr, SOCK_CLOEXEC) : -1;
      if (socket < 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        continue;
      }
      const std::lock_guard lock(mutex_);
      sockets_.insert(socket);
      try {
        std::thread(&Listener::Serve, this, socket, sockets_.size() > kMaxConnections).detach();
      } catch (const std::system_error&) {
        // The container allows no more threads.
        sockets_.erase(socket);
        close(socket);
      }
    }
  }

  size_t OpenConnections() {
    const std::lock_guard lock(mutex_);
    return sockets_.size();
  }

  void Serve(int socket, bool crowded) {
    Converse(socket, crowded);
    std::unique_lock lock(mutex_);
    sockets_.erase(socket);
    close(socket);
    std::notify_all_at_thread_exit(closed_, std::move(lock));
  }

  void Converse(int socket, bool crowded) {
    Connection connection(socket, backend_.certificates.current().get());
    // A spare place must not be held by a caller that says nothing.
    while (crowded || connection.AwaitRequest(stopping_)) {
      Session current = {connection, crowded};
      session = &current;
      connection.Allow(kMaxHeadBytes, kHeadTime);
      const bool last = crowded || stopping_;
      bool closed = false;
      const bool answered = process_request(connection, last, closed, Simplify);
      session = nullptr;
      if (!connection.Flush() || !answered || last || closed || !current.reusable) return;
    }
  }

  void Answer(const httplib::Request& raw, const httplib::ContentReader* reader,
              httplib::Response& response) {
    Request request(backend_, buffered_, raw, reader);
    // A caller may be waiting for "100 Continue".
    session->connection.Flush();
    HttpResponse answer = handler_(request);
    session->connection.Allow(0, kBodyTime);
    session->reusable = request.consumed() && !stopping_;
    response.status = answer.status;
    response.body = std::move(answer.body);
    response.headers = {answer.headers.begin(), answer.headers.end()};
    response.set_header("Content-Type", answer.content_type);
    if (!session->reusable) response.set_header("Connection", "close");
  }

  const Backend backend_;
  const HttpServer::Handler handler_;
  Address address_;
  std::atomic<bool> stopping_ = false;
  // The bytes of all the bodies in memory.
  std::atomic<size_t> buffered_ = 0;
  std::mutex mutex_;
  std::condition_variable closed_;
  std::set<int> sockets_;
  std::thread acceptor_;
};

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              const Backend& backend,
                                                              Handler handler) {
  auto listener = std::make_unique<Listener>(backend, std::move(handler));
  CURVEGP_RETURN_IF_ERROR(listener->Open(address));
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(listener)));
}

HttpServer::HttpServer(std::unique_ptr<Listener> listener) : listener_(std::move(listener)) {}

HttpServer::~HttpServer() = default;

const Address& HttpServer::address() const { return listener_->address(); }

}  // namespace curvegp::server
