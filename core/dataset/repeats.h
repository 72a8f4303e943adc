#pragma once

#include "curvegp/core/dataset/training_set.h"

namespace curvegp {

// Groups the rows that look like scans of one specimen, for data that come without labels. Holding
// out one such row while its twin stays in would flatter the fit. Rows belong together when
//
//   - their curves are much closer to each other than rows usually are, and than chance would
//     bring them,
//   - they follow each other in the file in small steps, as scans of an ageing cell do, or
//   - most rows share their reference values with a few others, as copies of one analysis do.
//
// Grouping unrelated rows by mistake only holds out a few more rows at a time.
Groups FindRepeats(const TrainingSet& table);

}  // namespace curvegp
