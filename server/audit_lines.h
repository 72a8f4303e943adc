#pragma once

#include <string>

#include "curvegp/v1/prediction.pb.h"

namespace curvegp::server {

// Adds a line of JSON for each sample that `response` answers, with intervals at `level`.
void AppendAuditLines(const v1::PredictResponse& response, double level, std::string& lines);

}  // namespace curvegp::server
