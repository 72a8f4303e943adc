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

size_t KrigingMemory(const v1::KrigeRequest& request) {
  const size_t count = std::min<size_t>(request.observations_size(), kMaxObservations);
  const size_t outputs =
      count > 0 ? std::min<size_t>(request.observations(0).values_size(), kMaxOutputs) : 1;
  return (size_t{32} << 20) + FittingMemory(count) +
         128 * outputs * std::min<size_t>(request.at_size(), kMaxKrigingTimes);
}

absl::Status Krige(const v1::KrigeRequest& request, v1::KrigeResponse& response,
                   const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const TimeModel model, FromMessage(request.model()));
  KrigingQuery query{
      .model = model, .derivative = request.derivative(), .times = ToList(request.at())};
  CURVEGP_ASSIGN_OR_RETURN(query.observations, FromMessages(request.observations()));
  for (const v1::TimeInterval& interval : request.integrals()) {
    query.integrals.push_back({interval.start(), interval.end()});
  }
  CURVEGP_ASSIGN_OR_RETURN(const Kriging result, curvegp::Krige(query, cancelled));
  AddValues(result.points, *response.mutable_points());
  AddValues(result.integrals, *response.mutable_integrals());
  ToMessage(result.model, *response.mutable_model());
  response.set_fitted(result.fitted);
  return absl::OkStatus();
}

}  // namespace curvegp::wire
