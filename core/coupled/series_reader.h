#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/core/coupled/network.h"

namespace curvegp {

// The curve called `name` at every site, on the union of the sites' grids.
absl::StatusOr<Series> ReadSeries(std::span<const Sample> sites, const std::string& name);

// `site "Bilbao"`, for messages.
std::string SiteLabel(const std::string& id);

}  // namespace curvegp
