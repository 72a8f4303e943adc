#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "curvegp/core/curves/axis.h"

namespace curvegp {

inline Grid EvenGrid(Index count, double first, double last) {
  return Grid(ToStdVector(Vector::LinSpaced(count, first, last)));
}

// From 0 to 1, with steps that grow threefold.
inline Grid UnevenGrid(Index count) {
  const Vector u = Vector::LinSpaced(count, 0, 1);
  return Grid(ToStdVector((u + u.cwiseAbs2()) / 2));
}

inline Axis AxisOn(const Grid& grid, std::string name = "", Units units = {}) {
  std::vector<double> ascending(grid.positions().begin(), grid.positions().end());
  std::ranges::sort(ascending);
  return *Axis::Create({name, grid, Grid(ascending), name == "re" || name == "im", units});
}

inline Curve CurveOn(const Grid& grid, const std::function<double(double)>& function) {
  return {"", grid, ToStdVector(AsVector(grid.positions()).unaryExpr(function))};
}

}  // namespace curvegp
