#include "curvegp/wire/kriging.h"

#include "curvegp/core/coupled/kriging.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/process.h"

namespace curvegp::wire {
namespace {

void AddValues(std::span<const KrigedValue> values,
               google::protobuf::RepeatedPtrField<v1::KrigedValue>& messages) {
  for (const KrigedValue& value : values) {
    v1::KrigedValue& message = *messages.Add();
    message.set_mean(value.mean);
    message.set_stddev(value.stddev);
  }
}

}  // namespace

absl::Status Krige(const v1::KrigeRequest& request, v1::KrigeResponse& response,
                   const std::function<bool()>& abandoned) {
  KrigingQuery query{.derivative = request.derivative(), .times = ToList(request.at())};
  CURVEGP_ASSIGN_OR_RETURN(query.model, FromMessage(request.model()));
  CURVEGP_ASSIGN_OR_RETURN(query.observations, FromMessages(request.observations()));
  for (const v1::TimeInterval& interval : request.integrals()) {
    query.integrals.push_back({interval.start(), interval.end()});
  }
  CURVEGP_ASSIGN_OR_RETURN(const Kriging result, curvegp::Krige(query, abandoned));
  AddValues(result.points, *response.mutable_points());
  AddValues(result.integrals, *response.mutable_integrals());
  ToMessage(result.model, *response.mutable_model());
  response.set_fitted(result.fitted);
  return absl::OkStatus();
}

}  // namespace curvegp::wire
