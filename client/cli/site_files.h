// The sites of `curvegp coupled`, from users' tables.
#pragma once

#include <span>
#include <string>

#include "absl/status/status.h"
#include "curvegp/v1/coupled.pb.h"

namespace curvegp::cli {

// Each adds a site for each row, with the coordinates and covariates that `network` names.
absl::Status ReadSites(std::span<const std::string> paths, v1::SiteNetwork& network);
// Of a table that has no curves.
absl::Status ReadNewSites(const std::string& path, v1::SiteNetwork& network);

}  // namespace curvegp::cli
