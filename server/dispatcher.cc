#include "curvegp/server/dispatcher.h"

#include <array>
#include <exception>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/strip.h"
#include "curvegp/core/status.h"
#include "google/protobuf/arena.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

// Parsing a byte, counted as multiplications. It keeps large messages off the network threads.
constexpr size_t kByteCost = 16;

// Fetching a model from memory takes most of a small prediction, so calls that arrive together are
// answered together, up to this many.
constexpr size_t kMostGathered = 32;

absl::Status CatchingLackOfMemory(absl::FunctionRef<absl::Status()> work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the server has no memory left for this request");
  }
}

// One request on its way. It takes two steps, because its cost is known only once it is parsed.
class Job : public std::enable_shared_from_this<Job> {
 public:
  Job(const Method& method, Scheduler& scheduler, std::shared_ptr<Exchange> exchange)
      : method_(method), scheduler_(scheduler), exchange_(std::move(exchange)) {}

  void Start() { Schedule(LaneFor(kByteCost * bytes_), &Job::Parse); }

  void End(const absl::Status& status) {
    const Seconds duration = Clock::now() - start_;
    method_.metrics.Record(status.code(), duration);
    // Never the message, which may quote the request.
    if (spdlog::should_log(spdlog::level::debug)) {
      spdlog::debug("{} of {} bytes: {} in {:.6f} s", request_.GetTypeName(), bytes_,
                    absl::StatusCodeToString(status.code()), duration.count());
    }
    exchange_->Reply(status, request_, response_);
  }

 private:
  using Step = absl::Status (Job::*)();

  void Schedule(Lane lane, Step step) {
    lane_ = lane;
    scheduler_.Run(lane, bytes_ + arena_.SpaceAllocated(),
                   [self = shared_from_this(), step](WorkQueue::Verdict verdict) {
                     if (const absl::Status status = self->Take(step, verdict); !status.ok())
                       self->End(status);
                   });
  }

  absl::Status Take(Step step, WorkQueue::Verdict verdict) {
    CURVEGP_RETURN_IF_ERROR(exchange_->CheckWaiting());
    if (verdict == WorkQueue::Verdict::kShed) {
      return absl::ResourceExhaustedError("the server is overloaded. Try again shortly.");
    }
    return CatchingLackOfMemory([&] { return (this->*step)(); });
  }

  absl::Status Parse() {
    CURVEGP_RETURN_IF_ERROR(exchange_->Parse(request_));
    if (const Lane needed = LaneFor(method_.cost(request_)); needed > lane_) {
      Schedule(needed, &Job::Answer);
      return absl::OkStatus();
    }
    return lane_ == Lane::kInline && Gather() ? absl::OkStatus() : Answer();
  }

  // False if this job has to be answered alone.
  bool Gather() {
    if (!method_.gathering) return false;
    if (gathered_.size() == kMostGathered) AnswerGathered();
    const bool joins = gathered_.empty()
                           ? exchange_->Defer(AnswerGathered)
                           : &gathered_[0]->method_ == &method_ &&
                                 method_.gathering->alike(gathered_[0]->request_, request_);
    if (joins) gathered_.push_back(shared_from_this());
    return joins;
  }

  static void AnswerGathered() {
    const std::vector<std::shared_ptr<Job>> jobs = std::exchange(gathered_, {});
    if (jobs.empty()) return;
    const absl::Status status = CatchingLackOfMemory([&] {
      std::vector<const Proto*> requests;
      std::vector<Proto*> responses;
      for (const auto& job : jobs) {
        requests.push_back(&job->request_);
        responses.push_back(&job->response_);
      }
      return jobs[0]->method_.gathering->answer(requests, responses);
    });
    for (const auto& job : jobs) job->End(status);
  }

  absl::Status Answer() {
    const absl::Status status =
        method_.answer(request_, response_, [this] { return !exchange_->CheckWaiting().ok(); });
    // The transport knows whether it was the caller or the deadline that ended the work.
    if (absl::IsCancelled(status)) CURVEGP_RETURN_IF_ERROR(exchange_->CheckWaiting());
    End(status);
    return absl::OkStatus();
  }

  // Alike jobs that wait for AnswerGathered.
  static inline thread_local std::vector<std::shared_ptr<Job>> gathered_;

  const Method& method_;
  Scheduler& scheduler_;
  const std::shared_ptr<Exchange> exchange_;
  const size_t bytes_ = exchange_->bytes();
  const Clock::time_point start_ = Clock::now();
  Lane lane_ = Lane::kInline;
  // Room for both messages of a small call.
  alignas(8) std::array<char, 4096> first_block_;
  google::protobuf::Arena arena_{first_block_.data(), first_block_.size()};
  Proto& request_ = *method_.request_type.New(&arena_);
  Proto& response_ = *method_.response_type.New(&arena_);
};

}  // namespace

Method& Dispatcher::Insert(const Proto& request_type, const Proto& response_type,
                           decltype(Method::cost) cost, decltype(Method::answer) answer) {
  const google::protobuf::Descriptor* type = request_type.GetDescriptor();
  const std::string name(absl::StripSuffix(type->name(), "Request"));
  Method method = {request_type, response_type, std::move(cost), std::move(answer),
                   metrics_.ForMethod(name)};
  return methods_.emplace(type, std::move(method)).first->second;
}

void Dispatcher::Dispatch(const Method& method, const absl::Status& admission,
                          std::shared_ptr<Exchange> exchange) const {
  const auto job = std::make_shared<Job>(method, scheduler_, std::move(exchange));
  if (admission.ok()) {
    job->Start();
  } else {
    job->End(admission);
  }
}

}  // namespace curvegp::server
