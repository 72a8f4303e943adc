#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/axis.h"
#include "curvegp/core/curves/resample.h"
#include "curvegp/core/curves/sample.h"

namespace curvegp {

// How a sample becomes one column of numbers: each curve on its axis, then the covariates.
class Layout {
 public:
  Layout(std::vector<Axis> axes, std::vector<std::string> covariates);

  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<std::string>& covariates() const { return covariates_; }

  Span curve_rows(size_t curve) const { return curve_rows_[curve]; }
  Span covariate_rows() const { return {points_, std::ssize(covariates_)}; }
  // Of all curves together.
  Index points() const { return points_; }
  Index size() const { return points_ + std::ssize(covariates_); }

  // Whether a curve is impedance, and so lies on a logarithmic axis.
  bool impedance() const;

  // The curve that a row of points belongs to.
  size_t CurveOf(Index row) const;
  // Its axis, and its place along that.
  std::pair<const Axis&, Index> PointAt(Index row) const;

  // False if a curve is partial or absent; only the covariates are then of use. Curves and
  // covariates that the layout does not name are ignored.
  absl::StatusOr<bool> Read(const Sample& sample, Eigen::Ref<Vector> column) const;

  // What `sample` has measured, of all its curves. InvalidArgument if that is nothing.
  absl::StatusOr<Readings> ReadingsOf(const Sample& sample) const;

 private:
  absl::StatusOr<const Curve*> Find(const Sample& sample, const Axis& axis) const;

  std::vector<Axis> axes_;
  std::vector<std::string> covariates_;
  std::vector<Span> curve_rows_;
  Index points_ = 0;
};

// The curve of `sample` with this name, in any letter case. A sample's only curve also answers
// when either name is empty, if `alone` says that no other curve is wanted.
absl::StatusOr<const Curve*> FindCurve(const Sample& sample, const std::string& name, bool alone);

bool IsRealPart(const std::string& curve_name);
bool IsImpedance(const std::string& curve_name);

template <typename Dense>
auto Rows(Dense& matrix, Span span) {
  return matrix.middleRows(span.first, span.size);
}

}  // namespace curvegp
