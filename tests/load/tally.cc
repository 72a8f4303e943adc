#include "tests/load/tally.h"

#include <algorithm>

#include "absl/status/status.h"
#include "nlohmann/json.hpp"

namespace curvegp {

void Tally::Answered(const v1::PredictResponse& response, double seconds) {
  if (response.results().empty()) return Failed(static_cast<int>(absl::StatusCode::kDataLoss));
  const v1::SampleResult& last = *response.results().rbegin();
  if (last.has_error()) return Failed(last.error().code());
  seconds_.push_back(seconds);
  answers_.insert({response.model().version(), response.model().fingerprint(),
                   last.prediction().targets(0).estimate().mean()});
}

std::string Tally::ToJson(double elapsed_seconds) {
  std::ranges::sort(seconds_);
  const auto quantile = [this](double share) {
    return seconds_.empty() ? 0 : seconds_[static_cast<size_t>(share * (seconds_.size() - 1))];
  };
  nlohmann::json json = {{"answered", seconds_.size()},
                         {"seconds", elapsed_seconds},
                         {"p50", quantile(0.5)},
                         {"p99", quantile(0.99)},
                         {"slowest", quantile(1)},
                         {"failures", nlohmann::json::object()},
                         {"answers", nlohmann::json::array()}};
  for (const auto& [code, count] : failures_) {
    json["failures"][absl::StatusCodeToString(static_cast<absl::StatusCode>(code))] = count;
  }
  for (const auto& answer : answers_) json["answers"].push_back(answer);
  return json.dump();
}

}  // namespace curvegp
