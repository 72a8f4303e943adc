#include "curvegp/server/http/routes.h"

#include <future>
#include <optional>

#include "absl/strings/str_split.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/inference/json_reader.h"
#include "curvegp/wire/inference/json_writer.h"

namespace curvegp::server {
namespace {

namespace oip = inference;

int HttpStatus(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kFailedPrecondition:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kOutOfRange:
      return 413;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kCancelled:
    case absl::StatusCode::kUnavailable:
      return 503;
    default:
      return 500;
  }
}

HttpResponse Failure(const absl::Status& status) {
  HttpResponse response = ErrorResponse(HttpStatus(status.code()), Message(status));
  if (absl::IsUnauthenticated(status)) response.headers["WWW-Authenticate"] = "Bearer";
  if (absl::IsResourceExhausted(status)) response.headers["Retry-After"] = "1";
  return response;
}

HttpResponse Render(const oip::ServerLiveRequest&, const oip::ServerLiveResponse&) {
  return {.body = R"({"live":true})"};
}

HttpResponse Render(const oip::ServerReadyRequest&, const oip::ServerReadyResponse& response) {
  return {response.ready() ? 200 : 503, fmt::format(R"({{"ready":{}}})", response.ready())};
}

HttpResponse Render(const oip::ModelReadyRequest& request,
                    const oip::ModelReadyResponse& response) {
  return {response.ready() ? 200 : 503, wire::ModelReadyJson(request.name(), response.ready())};
}

HttpResponse Render(const oip::ModelInferRequest& request,
                    const oip::ModelInferResponse& response) {
  wire::InferBody body = wire::WriteInferBody(request, response);
  if (!body.json_length) return {.body = std::move(body.bytes)};
  return {.body = std::move(body.bytes),
          .content_type = "application/octet-stream",
          .headers = {{wire::kJsonLengthHeader, std::to_string(*body.json_length)}}};
}

template <typename Metadata>
HttpResponse Render(const Proto&, const Metadata& metadata) {
  return {.body = wire::ToJson(metadata)};
}

// What a path under /v2/models/ holds.
struct ModelPath {
  std::string name = {};
  std::string version = {};
  std::string action = {};
};

std::optional<ModelPath> ParseModelPath(const std::string& path) {
  std::vector<std::string> parts = absl::StrSplit(path, '/', absl::SkipEmpty());
  if (parts.size() < 3 || parts[0] != "v2" || parts[1] != "models") return std::nullopt;
  const bool versioned = parts.size() >= 5 && parts[3] == "versions";
  const size_t action = versioned ? 5 : 3;
  if (parts.size() > action + 1) return std::nullopt;
  parts.resize(action + 1);
  return ModelPath{parts[2], versioned ? parts[4] : "", parts[action]};
}

template <typename Request, typename Response>
class RestExchange final : public Exchange {
 public:
  RestExchange(const HttpRequest& http, ModelPath model, std::string body)
      : http_(http), model_(std::move(model)), body_(std::move(body)) {}

  std::future<HttpResponse> response() { return response_.get_future(); }

  size_t bytes() const override { return body_.size(); }
  size_t ParsingMemory() override { return wire::ReadingMemory(body_); }
  double reply_growth() const override { return wire::kJsonGrowth; }

  absl::Status Parse(Proto& message) override {
    auto& request = static_cast<Request&>(message);
    if constexpr (std::is_same_v<Request, oip::ModelInferRequest>) {
      request.set_model_name(model_.name);
      request.set_model_version(model_.version);
      return wire::ReadInferBody(std::exchange(body_, {}), http_.Header(wire::kJsonLengthHeader),
                                 request);
    } else if constexpr (requires { request.name(); }) {
      request.set_name(model_.name);
      request.set_version(model_.version);
    }
    return absl::OkStatus();
  }

  // Only a prediction is worth abandoning. A simple probe may close its side and still read.
  absl::Status CheckWaiting() const override {
    return http_.is_post() && http_.hung_up() ? absl::CancelledError("the caller hung up")
                                              : absl::OkStatus();
  }

  void Reply(const absl::Status& status, const Proto& request, const Proto& response,
             Lease& memory) override {
    HttpResponse reply = status.ok() ? Render(static_cast<const Request&>(request),
                                              static_cast<const Response&>(response))
                                     : Failure(status);
    reply.memory = memory.Split(reply.body.size());
    response_.set_value(std::move(reply));
  }

 private:
  const HttpRequest& http_;
  ModelPath model_;
  std::string body_;
  std::promise<HttpResponse> response_;
};

template <typename Request, typename Response>
HttpResponse Call(HttpRequest& http, const Dispatcher& dispatcher, ModelPath model = {}) {
  const Method& method = dispatcher.MethodFor(Request::descriptor());
  absl::Status admission = method.open ? absl::OkStatus() : http.Admit();
  absl::StatusOr<std::string> body = admission.ok() && http.is_post() ? http.ReadBody() : "";
  admission.Update(body.status());
  const auto exchange = std::make_shared<RestExchange<Request, Response>>(
      http, std::move(model), std::move(body).value_or(""));
  std::future<HttpResponse> response = exchange->response();
  dispatcher.Dispatch(method, admission, exchange);
  return response.get();
}

std::optional<HttpResponse> RouteModel(HttpRequest& http, const Dispatcher& dispatcher) {
  const std::optional<ModelPath> model = ParseModelPath(http.path());
  if (!model || http.is_post() != (model->action == "infer")) return std::nullopt;
  if (model->action == "infer") {
    return Call<oip::ModelInferRequest, oip::ModelInferResponse>(http, dispatcher, *model);
  }
  if (model->action == "ready") {
    return Call<oip::ModelReadyRequest, oip::ModelReadyResponse>(http, dispatcher, *model);
  }
  if (!model->action.empty()) return std::nullopt;
  return Call<oip::ModelMetadataRequest, oip::ModelMetadataResponse>(http, dispatcher, *model);
}

}  // namespace

HttpResponse Route(HttpRequest& request, const Dispatcher& dispatcher,
                   const std::function<std::string()>& render_metrics) {
  if (std::optional<HttpResponse> response = RouteModel(request, dispatcher))
    return *std::move(response);
  const std::string path = request.is_post() ? "" : request.path();
  if (path == "/v2/health/live") {
    return Call<oip::ServerLiveRequest, oip::ServerLiveResponse>(request, dispatcher);
  }
  if (path == kReadinessPath) {
    return Call<oip::ServerReadyRequest, oip::ServerReadyResponse>(request, dispatcher);
  }
  if (path == "/v2" || path == "/v2/") {
    return Call<oip::ServerMetadataRequest, oip::ServerMetadataResponse>(request, dispatcher);
  }
  if (path == "/metrics") {
    if (const absl::Status admission = request.Admit(); !admission.ok()) return Failure(admission);
    return {.body = render_metrics(), .content_type = "text/plain; version=0.0.4; charset=utf-8"};
  }
  return Failure(absl::NotFoundError(
      "there is no such path. POST to /v2/models/NAME/infer, or GET /v2/models/NAME, "
      "/v2/health/ready or /metrics."));
}

}  // namespace curvegp::server
