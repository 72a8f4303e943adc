#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/sample.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// A run of neighbouring rows or points.
struct Span {
  Index first = 0;
  Index size = 0;
};

// One of a model's curves: where it is read, and how to integrate along it. Immutable.
class Axis {
 public:
  struct Definition {
    std::string name = {};
    // The full grid, in the training data's order. A curve without a grid is taken to be on this
    // one.
    Grid listed = {};
    // The ascending part of `listed` that is read.
    Grid used = {};
    bool logarithmic = false;
    Units units = {};
  };

  // InvalidArgument unless `used` has two or more distinct, finite positions, all in `listed`.
  static absl::StatusOr<Axis> Create(Definition definition);

  const Definition& definition() const { return definition_; }
  const std::string& name() const { return definition_.name; }
  Index size() const { return coordinates_.size(); }

  // A position on the scale where distance has meaning: 0 at the first used point, 1 at the last.
  double Coordinate(double position) const;
  const Vector& coordinates() const { return coordinates_; }
  // Trapezoid weights that sum to 1. They span no excluded range.
  const Vector& weights() const { return weights_; }
  // The stretches between excluded ranges and gaps in the grid. Filters never cross their ends.
  const std::vector<Span>& segments() const { return segments_; }
  // Where each used point stands in the listed grid.
  const std::vector<Index>& listed_indices() const { return listed_indices_; }

 private:
  explicit Axis(Definition definition) : definition_(std::move(definition)) {}

  void FindSegments(const std::vector<Index>& listed_ranks);
  void SetTrapezoidWeights();

  Definition definition_;
  Vector coordinates_;
  Vector weights_;
  std::vector<Span> segments_;
  std::vector<Index> listed_indices_;
};

// The indices that sort `positions`. InvalidArgument if one is repeated or not finite, or is not
// positive on a logarithmic axis.
absl::StatusOr<std::vector<Index>> AscendingOrder(std::span<const double> positions,
                                                  bool logarithmic);

// `curve "re"`, or `the curve` when it has no name.
std::string CurveLabel(const std::string& name);

}  // namespace curvegp
