#include "curvegp/server/dispatcher.h"

#include <array>
#include <exception>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "curvegp/core/status.h"
#include "google/protobuf/arena.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

// Parsing a byte, counted as multiplications. It keeps large messages off the network threads.
constexpr size_t kByteCost = 16;
// What a call holds apart from its messages, here and in its transport.
constexpr size_t kCallBytes = 16 * 1024;
// A stranger's request has no need for more, and some replies repeat it.
constexpr size_t kMostOpenBytes = 1024;
// The lines for the audit log beside the serialised response, allowing for their string's growth.
constexpr double kAuditGrowth = 3;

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

absl::Status Overloaded() {
  return absl::ResourceExhaustedError("the server is overloaded. Try again shortly.");
}

// One request on its way. It takes two steps, because its demand is known only once it is parsed.
// It holds none of a lane's memory while it waits for some, so jobs cannot block each other.
class Job : public std::enable_shared_from_this<Job> {
 public:
  Job(const Method& method, Scheduler& scheduler, AuditLog& audit_log,
      std::shared_ptr<Exchange> exchange)
      : method_(method),
        scheduler_(scheduler),
        audit_log_(audit_log),
        exchange_(std::move(exchange)) {}

  void Start() {
    if (method_.open && bytes_ > kMostOpenBytes)
      return End(InvalidArgument("the request is too long"));
    Schedule(scheduler_.LaneFor(kByteCost * bytes_, bytes_), &Job::Parse);
  }

  void End(const absl::Status& status) {
    const Seconds duration = Clock::now() - start_;
    method_.metrics.Record(status.code(), duration);
    // Never the message, which may quote the request.
    if (spdlog::should_log(spdlog::level::debug)) {
      spdlog::debug("{} of {} bytes: {} in {:.6f} s, planned {} MiB", request_.GetTypeName(),
                    bytes_, absl::StatusCodeToString(status.code()), duration.count(),
                    needed_bytes_ / kMebibyte);
    }
    exchange_->Reply(status, request_, response_, memory_);
  }

 private:
  using Step = absl::Status (Job::*)();
  using Jobs = std::vector<std::shared_ptr<Job>>;

  void Schedule(Lane lane, Step step) {
    lane_ = lane;
    // What strangers leave unread must not count against the callers who have credentials.
    if (!method_.open) memory_ = Lease(scheduler_.memory(lane));
    scheduler_.Run(lane, kCallBytes + request_bytes_,
                   [self = shared_from_this(), step](WorkQueue::Verdict verdict) {
                     if (const absl::Status status = self->Take(step, verdict); !status.ok())
                       self->End(status);
                   });
  }

  absl::Status Take(Step step, WorkQueue::Verdict verdict) {
    CURVEGP_RETURN_IF_ERROR(exchange_->CheckWaiting());
    if (verdict == WorkQueue::Verdict::kShed) return Overloaded();
    const absl::Status status = CatchingLackOfMemory([&] { return (this->*step)(); });
    // The transport knows whether it was the caller or the deadline that ended the work.
    if (absl::IsCancelled(status)) CURVEGP_RETURN_IF_ERROR(exchange_->CheckWaiting());
    return status;
  }

  Cancelled Abandoned() const {
    return [this] { return !exchange_->CheckWaiting().ok(); };
  }

  Answering NewAnswering(Cancelled abandoned) const {
    Answering answering = {std::move(abandoned)};
    if (audit_log_.enabled()) answering.audit_lines.emplace();
    return answering;
  }

  absl::Status Parse() {
    if (lane_ != Lane::kInline) {
      const size_t bytes = exchange_->ParsingMemory();
      if (const Lane needed = scheduler_.LaneFor(kQuickCost, bytes_, bytes); needed > lane_) {
        Schedule(needed, &Job::Parse);
        return absl::OkStatus();
      }
      CURVEGP_RETURN_IF_ERROR(memory_.AwaitResize(bytes, scheduler_.max_wait(lane_), Abandoned()));
    }
    CURVEGP_RETURN_IF_ERROR(exchange_->Parse(request_));
    const wire::Demand demand = method_.demand(request_);
    const double growth = exchange_->reply_growth() + (audit_log_.enabled() ? kAuditGrowth : 0);
    needed_bytes_ = demand.working_bytes +
                    static_cast<size_t>(growth * static_cast<double>(demand.answer_bytes));
    if (lane_ == Lane::kInline && demand.work <= kInlineCost) return AnswerInline();

    // Long strings lie outside the arena.
    request_bytes_ = std::max<size_t>(arena_.SpaceAllocated(), request_.ByteSizeLong());
    const size_t work = std::max(demand.work, kQuickCost);
    const Lane needed = std::max(lane_, scheduler_.LaneFor(work, request_bytes_, needed_bytes_));
    if (needed == lane_ && memory_.TryResize(request_bytes_ + needed_bytes_)) return Answer();
    Schedule(needed, &Job::AwaitMemoryAndAnswer);
    return absl::OkStatus();
  }

  absl::Status AwaitMemoryAndAnswer() {
    CURVEGP_RETURN_IF_ERROR(
        memory_.AwaitResize(needed_bytes_, scheduler_.max_wait(lane_), Abandoned()));
    return Answer();
  }

  absl::Status AnswerInline() {
    const MemoryBudget& unsent = scheduler_.memory(Lane::kInline);
    if (!method_.open && unsent.used() > unsent.total()) return Overloaded();
    return Gather() ? absl::OkStatus() : Answer();
  }

  absl::Status Answer() {
    Answering answering = NewAnswering(Abandoned());
    CURVEGP_RETURN_IF_ERROR(method_.answer(request_, response_, answering));
    Deliver({shared_from_this()}, std::move(answering));
    return absl::OkStatus();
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
    Jobs jobs = std::exchange(gathered_, {});
    if (jobs.empty()) return;
    Answering answering = jobs[0]->NewAnswering({});
    const absl::Status status = CatchingLackOfMemory([&] {
      std::vector<const Proto*> requests;
      std::vector<Proto*> responses;
      for (const auto& job : jobs) {
        requests.push_back(&job->request_);
        responses.push_back(&job->response_);
      }
      return jobs[0]->method_.gathering->answer(requests, responses, answering);
    });
    if (status.ok()) return Deliver(std::move(jobs), std::move(answering));
    for (const auto& job : jobs) job->End(status);
  }

  // Ends jobs that have their answers, but not before those are in the audit log.
  static void Deliver(Jobs jobs, Answering answering) {
    if (!answering.audit_lines || answering.audit_lines->empty()) {
      for (const auto& job : jobs) job->End(absl::OkStatus());
      return;
    }
    const std::shared_ptr<Job> first = jobs.front();
    // A large reply takes long to write out, which the log's own thread must not do.
    if (first->lane_ == Lane::kBulk)
      return first->End(first->audit_log_.Write(*std::move(answering.audit_lines)));
    if (first->lane_ == Lane::kInline) {
      first->memory_.Resize(jobs.size() * (kCallBytes + 2 * first->bytes_) +
                            2 * answering.audit_lines->size());
    }
    first->audit_log_.Append(*std::move(answering.audit_lines),
                             [jobs = std::move(jobs)](const absl::Status& status) {
                               for (const auto& job : jobs) job->End(status);
                             });
  }

  // Alike jobs that wait for AnswerGathered.
  static inline thread_local Jobs gathered_;

  const Method& method_;
  Scheduler& scheduler_;
  AuditLog& audit_log_;
  const std::shared_ptr<Exchange> exchange_;
  const size_t bytes_ = exchange_->bytes();
  const Clock::time_point start_ = Clock::now();
  Lane lane_ = Lane::kInline;
  // What the request holds at present, and what answering it takes beyond that.
  size_t request_bytes_ = bytes_;
  size_t needed_bytes_ = 0;
  // Before the arena, so that it is given back after the messages are freed.
  Lease memory_;
  // Room for both messages of a small call.
  alignas(8) std::array<char, 4096> first_block_;
  google::protobuf::Arena arena_{first_block_.data(), first_block_.size()};
  Proto& request_ = *method_.request_type.New(&arena_);
  Proto& response_ = *method_.response_type.New(&arena_);
};

}  // namespace

Method& Dispatcher::Insert(const Proto& request_type, const Proto& response_type,
                           decltype(Method::demand) demand, decltype(Method::answer) answer) {
  const google::protobuf::Descriptor* type = request_type.GetDescriptor();
  const std::string name(type->name().substr(0, type->name().rfind("Request")));
  Method method = {request_type, response_type, std::move(demand), std::move(answer),
                   metrics_.ForMethod(name)};
  return methods_.emplace(type, std::move(method)).first->second;
}

void Dispatcher::Dispatch(const Method& method, const absl::Status& admission,
                          std::shared_ptr<Exchange> exchange) const {
  const auto job = std::make_shared<Job>(method, scheduler_, audit_log_, std::move(exchange));
  if (admission.ok()) {
    job->Start();
  } else {
    job->End(admission);
  }
}

}  // namespace curvegp::server
