#include "curvegp/wire/components.h"

#include "curvegp/core/analysis/components.h"
#include "curvegp/core/coupled/derivative_components.h"
#include "curvegp/core/coupled/kriged_derivative.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/doubles.h"
#include "curvegp/wire/limits.h"
#include "curvegp/wire/process.h"
#include "curvegp/wire/samples.h"

namespace curvegp::wire {
namespace {

Index MostCells(const v1::ComponentsRequest& request) {
  return (Index{1} << 23) + static_cast<Index>(request.ByteSizeLong()) / 2;
}

void Write(const curvegp::Components::Curve& curve, v1::CurveComponents& message) {
  message.set_name(curve.name);
  Append(curve.grid.positions(), message.mutable_grid());
  Append(curve.mean, message.mutable_mean());
  for (const auto function : curve.functions.colwise()) {
    Append(function, message.add_functions()->mutable_values());
  }
  message.set_noise_variance(curve.noise_variance);
}

absl::StatusOr<curvegp::Components> Find(std::span<const Sample> samples,
                                         const v1::ComponentsRequest& request,
                                         const Cancelled& cancelled) {
  ComponentsOptions options{.curves = {request.curves().begin(), request.curves().end()},
                            .count = request.count(),
                            .most_cells = MostCells(request)};
  if (request.derivative() == 0) return FindComponents(samples, options, cancelled);
  options.count = CurveDistribution::kMostComponents;
  CURVEGP_ASSIGN_OR_RETURN(const curvegp::Components all,
                           FindComponents(samples, options, cancelled));
  return DifferentiateComponents(all, request.derivative(), request.count(), cancelled);
}

}  // namespace

// Fitting holds a few copies of the samples and of their completed curves. For a derivative, each
// thread then kriges one function at a time.
size_t ComponentsMemory(const v1::ComponentsRequest& request) {
  const size_t positions = MostPositions(request.samples());
  const size_t cells = std::min<size_t>(positions * request.samples_size(), MostCells(request));
  const size_t kriging =
      request.derivative() == 0
          ? 0
          : kMostThreadsOfAFit * FittingMemory(std::min<size_t>(positions, kMaxDerivativeBins));
  const size_t scores = 1024 * static_cast<size_t>(request.samples_size());
  return (size_t{32} << 20) + 2 * request.ByteSizeLong() + scores +
         1024 * std::min<size_t>(positions, kMaxModelPoints) +
         std::max(4 * sizeof(double) * cells, kriging);
}

absl::Status Components(const v1::ComponentsRequest& request, v1::ComponentsResponse& response,
                        const Cancelled& cancelled) {
  SampleReader reader;
  std::vector<Sample> samples;
  for (const v1::Sample& message : request.samples()) {
    CURVEGP_ASSIGN_OR_RETURN(samples.emplace_back(), reader.Read(message));
    samples.back().id = message.id().empty() ? std::to_string(samples.size()) : message.id();
  }
  CURVEGP_ASSIGN_OR_RETURN(const curvegp::Components found, Find(samples, request, cancelled));
  for (const auto& curve : found.curves) Write(curve, *response.add_curves());
  Append(found.eigenvalues, response.mutable_eigenvalues());
  Append(found.shares, response.mutable_shares());
  for (int i = 0; i < request.samples_size(); ++i) {
    v1::SampleScores& scores = *response.add_scores();
    scores.set_id(request.samples(i).id());
    Append(found.scores.col(i), scores.mutable_values());
  }
  response.set_smoothed(found.smoothed);
  response.mutable_notes()->Add(found.notes.begin(), found.notes.end());
  return absl::OkStatus();
}

}  // namespace curvegp::wire
