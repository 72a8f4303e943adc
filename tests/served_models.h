// Small trained models for the tests and fuzzers of the wire and the server.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "curvegp/core/models/model.h"

namespace curvegp {

struct SmallModel {
  // The simulated spectra that it was trained on.
  std::vector<Sample> samples;
  Model model;
  // The contents of its .cgp file.
  std::string file;
  std::string fingerprint;
};

// Trained on first use. Not thread-safe.
const SmallModel& SmallModelOfSeed(uint64_t seed);

// Of the first target.
double MeanOf(const Model& model, const Sample& sample);

}  // namespace curvegp
