// Putting into words how a curve is unusual, where, and what usually causes that.
#pragma once

#include <string>

#include "curvegp/core/models/verdict/view.h"

namespace curvegp {

// The statistic of a sample that is largest beside its limit.
struct Excess {
  // Null if none is over its limit, and only `ratio` then has a meaning.
  const View* view = nullptr;
  Index statistic = 0;
  // The statistic divided by its limit.
  double ratio = 0;
  // The class that the sample was compared with, and its deviation from that.
  Index compared = 0;
  Vector deviation = {};
};

// `input` is the sample as `layout` reads it, and `usual` is what its curves should be like.
std::string Diagnose(const Layout& layout, const Excess& excess, const VectorView& input,
                     const VectorView& usual);

}  // namespace curvegp
