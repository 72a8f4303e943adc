#include "curvegp/wire/arc_length.h"

#include "curvegp/core/arc/arc_length.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/process.h"

namespace curvegp::wire {
namespace {

absl::StatusOr<ArcLengthQuery> ToQuery(const v1::ArcLengthRequest& request) {
  if (!v1::ArcLengthMethod_IsValid(request.method())) {
    return InvalidArgument("there is no method number {}", static_cast<int>(request.method()));
  }
  const bool nakagami = request.method() == v1::ARC_LENGTH_METHOD_NAKAGAMI;
  CURVEGP_ASSIGN_OR_RETURN(const TimeModel model, FromMessage(request.model()));
  ArcLengthQuery query{
      .model = model,
      .path = request.path(),
      .from = If(request.has_start(), request.start()),
      .to = If(request.has_end(), request.end()),
      .method = nakagami ? ArcLengthMethod::kNakagami : ArcLengthMethod::kExact,
      .expected_length = If(request.has_expected_length(), request.expected_length()),
      .quantile_levels = ToList(request.quantile_levels()),
      .thresholds = ToList(request.thresholds()),
      .cumulative_times = ToList(request.cumulative_times()),
      .density_speeds = ToList(request.density_speeds()),
      .density_time = If(request.has_density_time(), request.density_time()),
      .energy = request.energy()};
  CURVEGP_ASSIGN_OR_RETURN(query.observations, FromMessages(request.observations()));
  return query;
}

template <typename Message>
void SetMoments(const Moments& moments, Message& message) {
  message.set_mean(moments.mean);
  message.set_variance(moments.variance);
  message.set_mean_error(moments.mean_error);
  message.set_variance_error(moments.variance_error);
}

void AddLists(const curvegp::ArcLength& result, v1::ArcLengthResponse& response) {
  for (const ArcLengthItem& item : result.quantiles) {
    v1::LengthQuantile& quantile = *response.add_quantiles();
    quantile.set_level(item.argument);
    quantile.set_length(item.value);
    quantile.set_error(item.error);
  }
  for (const ArcLengthItem& item : result.exceedances) {
    v1::LengthExceedance& exceedance = *response.add_exceedances();
    exceedance.set_threshold(item.argument);
    exceedance.set_probability(item.value);
    exceedance.set_error(item.error);
  }
  for (const ArcLengthItem& item : result.densities) {
    v1::SpeedDensity& density = *response.add_densities();
    density.set_speed(item.argument);
    density.set_density(item.value);
    density.set_error(item.error);
  }
}

}  // namespace

// The quadrature follows the fit, and keeps its factor. It has up to 8,000 panels for each observed
// value, and is refused beyond 1 GiB.
size_t ArcLengthMemory(const v1::ArcLengthRequest& request) {
  const size_t count = std::min<size_t>(request.observations_size(), kMaxObservations);
  const size_t outputs = count > 0 ? request.observations(0).values_size() : 0;
  const size_t panels = std::min((count * outputs) << 19, size_t{1} << 30);
  return (size_t{64} << 20) +
         std::max(FittingMemory(count), panels + sizeof(double) * count * count);
}

absl::Status ArcLength(const v1::ArcLengthRequest& request, v1::ArcLengthResponse& response,
                       const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const ArcLengthQuery query, ToQuery(request));
  CURVEGP_ASSIGN_OR_RETURN(const curvegp::ArcLength result, ComputeArcLength(query, cancelled));
  SetMoments(result.length, response);
  response.set_start(result.from);
  response.set_end(result.to);
  ToMessage(result.model, *response.mutable_model());
  response.set_fitted(result.fitted);
  if (result.polyline_length) response.set_polyline_length(*result.polyline_length);
  if (result.length_of_mean) response.set_length_of_mean(*result.length_of_mean);
  AddLists(result, response);
  for (size_t i = 0; i < result.cumulative.size(); ++i) {
    v1::CumulativeLength& cumulative = *response.add_cumulative();
    cumulative.set_t(query.cumulative_times[i]);
    SetMoments(result.cumulative[i], cumulative);
  }
  if (result.energy) SetMoments(*result.energy, *response.mutable_energy());
  return absl::OkStatus();
}

}  // namespace curvegp::wire
