// The way of every request, whichever port it came to: parse, schedule, answer, record, reply.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/server/audit_log.h"
#include "curvegp/server/metrics.h"
#include "curvegp/server/scheduler.h"
#include "curvegp/wire/demand.h"
#include "google/protobuf/message.h"

namespace curvegp::server {

using Proto = google::protobuf::Message;

// What a method gets beside its messages.
struct Answering {
  // The method gives up once this is true.
  Cancelled abandoned = {};
  // Where it puts a line for each sample that it answers. Absent without an audit log.
  std::optional<std::string> audit_lines = {};
};

// How to answer several calls of one method at once.
struct Gathering {
  std::function<bool(const Proto&, const Proto&)> alike;
  // Gives alike requests, one for one, the responses that each would get alone.
  std::function<absl::Status(std::span<const Proto* const>, std::span<Proto* const>, Answering&)>
      answer;
};

// One remote procedure. Dispatcher::Add makes it.
struct Method {
  const Proto& request_type;
  const Proto& response_type;
  std::function<wire::Demand(const Proto&)> demand;
  std::function<absl::Status(const Proto&, Proto&, Answering&)> answer;
  CallMetrics metrics;
  // Health checks and reflection are open to callers without credentials, and are never shed.
  bool open = false;
  std::optional<Gathering> gathering = {};
};

// A transport's side of one request.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // The request's size as it arrived.
  virtual size_t bytes() const = 0;
  // The most memory that Parse takes.
  virtual size_t ParsingMemory() = 0;
  virtual absl::Status Parse(Proto& request) = 0;
  // How many times the size of the serialised response its reply may be.
  virtual double reply_growth() const { return 1; }
  // Cancelled or DeadlineExceeded once the caller has stopped waiting.
  virtual absl::Status CheckWaiting() const = 0;
  // Arranges for `task` to run on this thread, behind the requests that have already arrived for
  // it. False if the thread serves no others.
  virtual bool Defer(void (* /*task*/)()) { return false; }
  // Called once, on any thread. `response` means nothing unless `status` is OK. What the transport
  // holds until it has been sent, it splits from `memory`.
  virtual void Reply(const absl::Status& status, const Proto& request, const Proto& response,
                     Lease& memory) = 0;
};

// Thread-safe once the methods have been added.
class Dispatcher {
 public:
  Dispatcher(Scheduler& scheduler, Metrics& metrics, AuditLog& audit_log)
      : scheduler_(scheduler), metrics_(metrics), audit_log_(audit_log) {}

  // Serves the RPC that takes `Request`, on every port that has it.
  //   demand(request) gives a wire::Demand, whose work may be a bound from scheduler.h.
  //   answer(request, response, answering) gives a status.
  template <typename Request, typename Response, typename Demand, typename Answer>
  Method& Add(Demand demand, Answer answer) {
    return Insert(
        Request::default_instance(), Response::default_instance(),
        [demand](const Proto& request) { return demand(static_cast<const Request&>(request)); },
        [answer](const Proto& request, Proto& response, Answering& answering) {
          return answer(static_cast<const Request&>(request), static_cast<Response&>(response),
                        answering);
        });
  }

  // Likewise for an open method, whose answer(request, response) takes no time.
  template <typename Request, typename Response, typename Answer>
  void AddOpen(Answer answer) {
    const auto plain = [answer](const Request& request, Response& response, Answering&) {
      return answer(request, response);
    };
    Add<Request, Response>([](const Request&) { return wire::Demand(); }, plain).open = true;
  }

  const Method& MethodFor(const google::protobuf::Descriptor* request_type) const {
    return methods_.at(request_type);
  }

  // Does not block. If `admission` is an error, it is counted and becomes the reply.
  void Dispatch(const Method& method, const absl::Status& admission,
                std::shared_ptr<Exchange> exchange) const;

 private:
  Method& Insert(const Proto& request_type, const Proto& response_type,
                 decltype(Method::demand) demand, decltype(Method::answer) answer);

  Scheduler& scheduler_;
  Metrics& metrics_;
  AuditLog& audit_log_;
  std::map<const google::protobuf::Descriptor*, Method> methods_;
};

}  // namespace curvegp::server
