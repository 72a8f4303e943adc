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
  // The number of points in all curves together.
  Index points() const { return points_; }
  Index size() const { return points_ + std::ssize(covariates_); }

  // Whether a curve is impedance, and so lies on a logarithmic axis.
  bool impedance() const;

  // The curve that a row of points belongs to.
  size_t CurveOf(Index row) const;
  // The axis that a row of points belongs to, and the row's index along that axis.
  std::pair<const Axis&, Index> PointAt(Index row) const;

  // Writes `sample` into `column`. Returns false if a curve is partial or absent, and only the
  // covariates in `column` are then valid. Curves and covariates that the layout does not name are
  // ignored.
  absl::StatusOr<bool> Read(const Sample& sample, Eigen::Ref<Vector> column) const;

  // InvalidArgument if `sample` has a covariate that the layout lacks. Whoever sent it believes
  // that it counts.
  absl::Status CheckCovariates(const Sample& sample) const;

  // What `sample` has measured, of all its curves. InvalidArgument if that is nothing.
  absl::StatusOr<Readings> ReadingsOf(const Sample& sample) const;

 private:
  absl::StatusOr<const Curve*> Find(const Sample& sample, const Axis& axis) const;

  std::vector<Axis> axes_;
  std::vector<std::string> covariates_;
  std::vector<Span> curve_rows_;
  Index points_ = 0;
};

// The curve of `sample` with this name, in any letter case. If `alone` says that no other curve is
// wanted, a sample's only curve also matches when its name or `name` is empty.
absl::StatusOr<const Curve*> FindCurve(const Sample& sample, const std::string& name, bool alone);

bool IsRealPart(const std::string& curve_name);
bool IsImpedance(const std::string& curve_name);
// Impedance is in ohms over hertz unless its units are stated.
Units ImpliedUnits(const std::string& curve_name, Units stated);

template <typename Dense>
auto Rows(Dense& matrix, Span span) {
  return matrix.middleRows(span.first, span.size);
}

}  // namespace curvegp
