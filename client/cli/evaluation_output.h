// The forms in which `curvegp evaluate` gives its result.
#pragma once

#include <cstdio>

#include "curvegp/core/analysis/evaluate.h"

namespace curvegp::cli {

// On stdout.
void PrintTable(const Evaluation& evaluation);
void PrintJson(const Evaluation& evaluation);

// As CSV: a row for each outcome.
void WriteOutcomes(const Evaluation& evaluation, const Dataset& tested, std::FILE* out);

}  // namespace curvegp::cli
