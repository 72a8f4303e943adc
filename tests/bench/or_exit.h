// A benchmark has nothing to do about an error but to report it.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "curvegp/core/formats/reader.h"

namespace curvegp {

inline void OrExit(const absl::Status& status) {
  if (status.ok()) return;
  std::cerr << status << "\n";
  std::exit(1);
}

template <typename T>
T OrExit(absl::StatusOr<T> result) {
  OrExit(result.status());
  return *std::move(result);
}

inline std::vector<Sample> SamplesOrExit(const std::string& path) {
  std::vector<Sample> samples;
  for (Record& record : OrExit(ReadAllRecords(std::vector{path}))) {
    samples.push_back(std::move(record.sample));
  }
  return samples;
}

}  // namespace curvegp
