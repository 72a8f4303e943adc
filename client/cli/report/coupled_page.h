#pragma once

#include <string>

#include "curvegp/v1/coupled.pb.h"

namespace curvegp::cli {

// What was not asked for is empty.
struct CoupledResults {
  v1::FindPatternsResponse patterns;
  v1::PredictSitesResponse curves;
  v1::ValidateSitesResponse validation;
};

// `results` must have the patterns. `level` is that of its bands.
std::string CoupledPage(const v1::SiteNetwork& network, const CoupledResults& results,
                        double level);

}  // namespace curvegp::cli
