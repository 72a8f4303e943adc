#include "curvegp/server/audit_lines.h"

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "nlohmann/json.hpp"

namespace curvegp::server {
namespace {

using Json = nlohmann::ordered_json;

Json ToJson(double number) { return number; }

Json ToJson(const google::protobuf::RepeatedField<double>& numbers) {
  return Json::array_t(numbers.begin(), numbers.end());
}

void AddInterval(const auto& estimate, Json& answer) {
  answer["mean"] = ToJson(estimate.mean());
  answer["stddev"] = ToJson(estimate.stddev());
  answer["lower"] = ToJson(estimate.lower());
  answer["upper"] = ToJson(estimate.upper());
}

Json ToJson(const v1::TargetPrediction& target) {
  Json answer = {{"target", target.target()}};
  if (target.has_estimate()) AddInterval(target.estimate(), answer);
  if (target.has_curve()) AddInterval(target.curve(), answer);
  if (target.has_classification()) {
    const v1::Classification& classes = target.classification();
    answer["label"] = classes.label();
    answer["probability"] = classes.probabilities().at(classes.label());
  }
  return answer;
}

}  // namespace

void AppendAuditLines(const v1::PredictResponse& response, double level, std::string& lines) {
  Json line = {{"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone())},
               {"id", ""},
               {"model", response.model().name()},
               {"version", response.model().version()},
               {"fingerprint", response.model().fingerprint()},
               {"level", level}};
  for (const v1::SampleResult& result : response.results()) {
    if (result.has_error()) continue;
    line["id"] = result.id();
    Json& answers = line["answers"] = Json::array();
    for (const v1::TargetPrediction& target : result.prediction().targets())
      answers.push_back(ToJson(target));
    const v1::Novelty& novelty = result.prediction().novelty();
    line["outlier"] = novelty.outlier();
    line["score"] = novelty.score();
    line["reason"] = novelty.reason();
    lines.append(line.dump(-1, ' ', false, Json::error_handler_t::replace)).push_back('\n');
  }
}

}  // namespace curvegp::server
