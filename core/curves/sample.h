// What users measure: curves, and the samples that carry them.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace curvegp {

// Positions along a curve's axis. Immutable and cheap to copy: a table's rows share one.
class Grid {
 public:
  Grid() = default;
  explicit Grid(std::vector<double> positions)
      : positions_(std::make_shared<const std::vector<double>>(std::move(positions))) {}

  std::span<const double> positions() const {
    return positions_ ? std::span<const double>(*positions_) : std::span<const double>();
  }
  size_t size() const { return positions().size(); }
  bool empty() const { return size() == 0; }
  double operator[](size_t index) const { return (*positions_)[index]; }

  bool operator==(const Grid& other) const;

 private:
  std::shared_ptr<const std::vector<double>> positions_;
};

// Empty where the source does not say.
struct Units {
  std::string axis = {};
  std::string values = {};

  bool operator==(const Units&) const = default;
};

// A missing point is absent from both `grid` and `values`; NaN is an error.
struct Curve {
  // May be empty when a sample has one curve. "re" and "im" are impedance over hertz.
  std::string name = {};
  // In any order and at any spacing. At prediction, empty means the grid that the model lists.
  Grid grid = {};
  std::vector<double> values = {};
  Units units = {};
};

struct Sample {
  std::string id = {};
  std::vector<Curve> curves = {};
  std::map<std::string, double, std::less<>> covariates = {};
};

}  // namespace curvegp
