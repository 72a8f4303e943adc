#include "curvegp/wire/suggest.h"

#include "curvegp/core/analysis/suggestion.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::wire {

absl::Status Suggest(const Model& model, const v1::SuggestRequest& request,
                     v1::SuggestResponse& response, const Cancelled& cancelled) {
  SuggestionQuery query{.target = request.target()};
  if (request.count() != 0) query.count = request.count();
  if (request.has_measured()) {
    CURVEGP_ASSIGN_OR_RETURN(query.measured, SampleReader().Read(request.measured()));
  }
  CURVEGP_ASSIGN_OR_RETURN(const Suggestions found, curvegp::Suggest(model, query, cancelled));
  response.set_target(found.target);
  for (const Suggestions::Step& step : found.steps) {
    v1::Suggestion& suggestion = *response.add_suggestions();
    suggestion.mutable_curves()->Add(step.curves.begin(), step.curves.end());
    suggestion.set_position(step.position);
    suggestion.set_expected_error(step.expected_error);
  }
  response.set_current_error(found.current_error);
  response.set_complete_error(found.complete_error);
  return absl::OkStatus();
}

}  // namespace curvegp::wire
