#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "curvegp/v1/prediction.pb.h"

namespace curvegp {

// What became of a load generator's calls.
class Tally {
 public:
  void Answered(const v1::PredictResponse& response, double seconds);
  void Failed(int code) { ++failures_[code]; }

  std::string ToJson(double elapsed_seconds);

 private:
  std::vector<double> seconds_;
  std::map<int, size_t> failures_;
  // Each version and fingerprint seen, with every mean that it gave for the last sample.
  std::set<std::tuple<std::string, std::string, double>> answers_;
};

}  // namespace curvegp
