// The one path to coupled processes: the server and the command line both come through here.
#pragma once

#include <cstddef>
#include "absl/status/status.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/v1/coupled.pb.h"

namespace curvegp::wire {

absl::Status FindPatterns(const v1::FindPatternsRequest& request,
                          v1::FindPatternsResponse& response, const Cancelled& cancelled = {});

absl::Status PredictSites(const v1::PredictSitesRequest& request,
                          v1::PredictSitesResponse& response, const Cancelled& cancelled = {});

absl::Status ValidateSites(const v1::ValidateSitesRequest& request,
                           v1::ValidateSitesResponse& response, const Cancelled& cancelled = {});

// About the most bytes that any of those holds at once.
size_t WorkingMemory(const v1::SiteNetwork& network);

}  // namespace curvegp::wire
