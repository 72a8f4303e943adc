// What a simulator makes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "curvegp/core/curves/sample.h"

namespace curvegp {

struct Simulation {
  // The samples have the ids "1", "2" and so on, and all share one grid.
  std::vector<Sample> samples = {};
  // Reference values and labels by name, each with one entry per sample.
  std::map<std::string, std::vector<double>, std::less<>> columns = {};
};

}  // namespace curvegp
