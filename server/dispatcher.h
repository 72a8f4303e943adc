// The way of every request, whichever port it came to: parse, schedule, answer, count, reply.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "curvegp/server/metrics.h"
#include "curvegp/server/scheduler.h"
#include "curvegp/wire/predict.h"
#include "google/protobuf/message.h"

namespace curvegp::server {

using Proto = google::protobuf::Message;

// How to answer several calls of one method at once.
struct Gathering {
  std::function<bool(const Proto&, const Proto&)> alike;
  // Gives alike requests, one for one, the responses that each would get alone.
  std::function<absl::Status(std::span<const Proto* const>, std::span<Proto* const>)> answer;
};

// One remote procedure. Dispatcher::Add makes it.
struct Method {
  const Proto& request_type;
  const Proto& response_type;
  std::function<size_t(const Proto&)> cost;
  std::function<absl::Status(const Proto&, Proto&, const wire::Abandoned&)> answer;
  CallMetrics metrics;
  // Health checks are open to callers without credentials.
  bool open = false;
  std::optional<Gathering> gathering = {};
};

// A transport's side of one request.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // The request's size as it arrived.
  virtual size_t bytes() const = 0;
  virtual absl::Status Parse(Proto& request) = 0;
  // Cancelled or DeadlineExceeded once the caller has stopped waiting.
  virtual absl::Status CheckWaiting() const = 0;
  // Arranges for `task` to run on this thread, behind the requests that have already arrived for
  // it. False if the thread serves no others.
  virtual bool Defer(void (* /*task*/)()) { return false; }
  // Called once, on any thread. `response` means nothing unless `status` is OK.
  virtual void Reply(const absl::Status& status, const Proto& request, const Proto& response) = 0;
};

// Thread-safe once the methods have been added.
class Dispatcher {
 public:
  Dispatcher(Scheduler& scheduler, Metrics& metrics) : scheduler_(scheduler), metrics_(metrics) {}

  // Serves the RPC that takes `Request`, on every port that has it.
  //   cost(request) gives the multiplications that it will take, or a bound from scheduler.h.
  //   answer(request, response, abandoned) gives a status, and gives up once abandoned() is true.
  template <typename Request, typename Response, typename Cost, typename Answer>
  Method& Add(Cost cost, Answer answer) {
    return Insert(
        Request::default_instance(), Response::default_instance(),
        [cost](const Proto& request) { return cost(static_cast<const Request&>(request)); },
        [answer](const Proto& request, Proto& response, const wire::Abandoned& abandoned) {
          return answer(static_cast<const Request&>(request), static_cast<Response&>(response),
                        abandoned);
        });
  }

  const Method& MethodFor(const google::protobuf::Descriptor* request_type) const {
    return methods_.at(request_type);
  }

  // Does not block. If `admission` is an error, it is counted and becomes the reply.
  void Dispatch(const Method& method, const absl::Status& admission,
                std::shared_ptr<Exchange> exchange) const;

 private:
  Method& Insert(const Proto& request_type, const Proto& response_type, decltype(Method::cost) cost,
                 decltype(Method::answer) answer);

  Scheduler& scheduler_;
  Metrics& metrics_;
  std::map<const google::protobuf::Descriptor*, Method> methods_;
};

}  // namespace curvegp::server
