#include "curvegp/core/curves/sweep.h"

#include <map>

#include "curvegp/core/curves/layout.h"

namespace curvegp {
namespace {

const Curve* FindPart(const Sample& sample, const std::string& name) {
  const Curve* curve = FindCurve(sample, name, /*alone=*/false).value_or(nullptr);
  return curve && curve->grid.size() == curve->values.size() ? curve : nullptr;
}

}  // namespace

std::optional<Sweep> SweepOf(const Sample& sample) {
  const Curve* real = FindPart(sample, "re");
  const Curve* imaginary = FindPart(sample, "im");
  if (!real || !imaginary) return std::nullopt;
  std::map<double, double> imaginary_at;
  for (size_t i = 0; i < imaginary->grid.size(); ++i) {
    imaginary_at.emplace(imaginary->grid[i], imaginary->values[i]);
  }
  Sweep sweep{{.name = real->name, .units = real->units},
              {.name = imaginary->name, .units = imaginary->units}};
  std::vector<double> hertz;
  for (size_t i = 0; i < real->grid.size(); ++i) {
    const auto other = imaginary_at.find(real->grid[i]);
    if (other == imaginary_at.end()) continue;
    hertz.push_back(real->grid[i]);
    sweep.real.values.push_back(real->values[i]);
    sweep.imaginary.values.push_back(other->second);
  }
  sweep.real.grid = sweep.imaginary.grid = Grid(std::move(hertz));
  return sweep;
}

}  // namespace curvegp
