// Sends one PredictRequest over and over from one thread, and prints what became of it as JSON.
#include <atomic>
#include <csignal>
#include <deque>
#include <fstream>
#include <iostream>

#include "CLI/CLI.hpp"
#include "curvegp/client/channel.h"
#include "curvegp/compat/grpc.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "tests/load/tally.h"

namespace curvegp {
namespace {

using Clock = std::chrono::system_clock;

struct Flags {
  std::string address;
  std::string request_file;
  double seconds = 1;
  size_t calls = std::numeric_limits<size_t>::max();
  size_t in_flight = 1;
  double rate = 0;
  bool like_client = false;
  bool stream = false;
};

std::atomic<bool> interrupted = false;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Clock::time_point After(Clock::time_point start, double seconds) {
  return start +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

struct Call {
  Clock::time_point start = Clock::now();
  grpc::ClientContext context;
  v1::PredictResponse response;
  grpc::Status status;
};

class Generator {
 public:
  Generator(const Flags& flags, Stub& stub, const v1::PredictRequest& request)
      : flags_(flags), stub_(stub), request_(request) {}

  std::string Run() {
    flags_.stream ? SendOnStream() : SendCalls();
    return tally_.ToJson(SecondsSince(start_));
  }

 private:
  bool Continues() const {
    return !interrupted && sent_ < flags_.calls && SecondsSince(start_) < flags_.seconds;
  }

  // With a rate, calls leave on time whether or not earlier ones have been answered.
  Clock::time_point NextDeparture() const {
    if (flags_.rate > 0) return After(start_, static_cast<double>(sent_) / flags_.rate);
    return sent_ - received_ < flags_.in_flight ? start_ : Clock::time_point::max();
  }

  void SendCalls() {
    grpc::CompletionQueue queue;
    for (bool more = Continues(); more || received_ < sent_; more = Continues()) {
      const Clock::time_point departure = more ? NextDeparture() : Clock::time_point::max();
      void* tag = nullptr;
      bool ok = false;
      if (departure != start_ &&
          queue.AsyncNext(&tag, &ok, departure) == grpc::CompletionQueue::GOT_EVENT) {
        Count(*std::unique_ptr<Call>(static_cast<Call*>(tag)));
      } else {
        auto* call = new Call;
        stub_.AsyncPredict(&call->context, request_, &queue)
            ->Finish(&call->response, &call->status, call);
        ++sent_;
      }
    }
  }

  void Count(const Call& call) {
    ++received_;
    if (!call.status.ok()) return tally_.Failed(call.status.error_code());
    tally_.Answered(call.response, SecondsSince(call.start));
  }

  void SendOnStream() {
    grpc::ClientContext context;
    const auto stream = stub_.PredictStream(&context);
    v1::PredictStreamRequest message;
    *message.mutable_request() = request_;
    std::deque<Clock::time_point> departures;
    for (v1::PredictStreamResponse reply;; departures.pop_front()) {
      for (; Continues() && departures.size() < flags_.in_flight && stream->Write(message);
           ++sent_) {
        departures.push_back(Clock::now());
      }
      if (departures.empty() || !stream->Read(&reply)) break;
      reply.has_error() ? tally_.Failed(reply.error().code())
                        : tally_.Answered(reply.response(), SecondsSince(departures.front()));
    }
    stream->WritesDone();
    if (const grpc::Status status = stream->Finish(); !status.ok())
      tally_.Failed(status.error_code());
  }

  const Flags& flags_;
  Stub& stub_;
  const v1::PredictRequest& request_;
  const Clock::time_point start_ = Clock::now();
  size_t sent_ = 0;
  size_t received_ = 0;
  Tally tally_;
};

std::string Generate(const Flags& flags, const v1::PredictRequest& request) {
  if (flags.like_client) {
    const Channel channel(flags.address, {});
    return Generator(flags, channel.stub(), request).Run();
  }
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(-1);
  Stub stub(
      grpc::CreateCustomChannel(flags.address, grpc::InsecureChannelCredentials(), arguments));
  return Generator(flags, stub, request).Run();
}

}  // namespace
}  // namespace curvegp

int main(int argc, char** argv) {
  curvegp::Flags flags;
  CLI::App app("Puts load on a server until time or calls run out, or SIGTERM.");
  app.add_option("ADDRESS", flags.address)->required();
  app.add_option("REQUEST", flags.request_file, "A PredictRequest in binary")->required();
  app.add_option("--seconds", flags.seconds);
  app.add_option("--calls", flags.calls);
  app.add_option("--in-flight", flags.in_flight);
  app.add_option("--rate", flags.rate, "Calls a second, in place of --in-flight");
  app.add_flag("--like-client", flags.like_client, "Balance and retry as curvegp::Client does");
  app.add_flag("--stream", flags.stream, "Use PredictStream");
  CLI11_PARSE(app, argc, argv);

  curvegp::v1::PredictRequest request;
  if (std::ifstream file(flags.request_file); !file || !request.ParseFromIstream(&file)) {
    std::cerr << flags.request_file << " is not a PredictRequest\n";
    return 1;
  }
  std::signal(SIGTERM, [](int) { curvegp::interrupted = true; });
  curvegp::compat::TuneForThroughput();
  std::cout << curvegp::Generate(flags, request) << "\n";
}
