#include "curvegp/core/gp/pairs.h"

#include "curvegp/core/gp/simd.h"

namespace curvegp {
namespace {

void AddScaledColumns(const MatrixView& columns, const Vector& factors, Eigen::Ref<Matrix> sum) {
  for (Index j = 0; j < columns.cols(); ++j) {
    simd::AddScaled(factors[j], columns.col(j).data(), columns.rows(), sum.col(j).data());
  }
}

// sum += left * right. A single row, as an additive kernel has, is not packed: it would fill little
// of a panel.
void AddProduct(const MatrixView& left, const auto& right, Eigen::Ref<Matrix> sum) {
  if (left.rows() == 1) {
    sum.row(0).noalias() += Eigen::RowVectorXd(left) * right;
  } else {
    AddScaledColumns(PackedMatrix(left) * right, Vector::Ones(sum.cols()), sum);
  }
}

}  // namespace

Points::Points(Matrix coordinates)
    : coordinates_(std::move(coordinates)),
      transposed_(coordinates_.transpose()),
      squared_norms_(coordinates_.colwise().squaredNorm()) {}

const Array& Pairs::inner_products() {
  if (inner_products_.size() > 0) return inner_products_;
  if (dimension_ == 1) {
    const Vector a = a_.coordinates_.row(first_);
    inner_products_ = a.lazyProduct(b_.row(first_));
  } else {
    inner_products_.resize(rows(), cols());
    a_.transposed_.MultiplyInto(b_, inner_products_.matrix());
  }
  return inner_products_;
}

const Array& Pairs::squared_distances() {
  if (squared_distances_.size() > 0) return squared_distances_;
  squared_distances_.resize(rows(), cols());
  if (dimension_ == 1) {
    const Eigen::ArrayXd a = a_.coordinates_.row(first_);
    for (Index j = 0; j < cols(); ++j) squared_distances_.col(j) = (a - b_(first_, j)).square();
    return squared_distances_;
  }
  const Array& products = inner_products();
  for (Index j = 0; j < cols(); ++j) {
    const double b_norm = simd::Dot(b_.col(j).data(), b_.col(j).data(), dimension_);
    simd::SquaredDistances(products.col(j).data(), a_.squared_norms_.data(), b_norm, rows(),
                           squared_distances_.col(j).data());
  }
  return squared_distances_;
}

Array Pairs::Differences(Index k) const {
  const Eigen::ArrayXd a = a_.coordinates_.row(first_ + k);
  Array differences(rows(), cols());
  for (Index j = 0; j < cols(); ++j) differences.col(j) = a - b_(first_ + k, j);
  return differences;
}

void Pairs::Pullback(Adjoint adjoint, Matrix& a_gradient, Matrix& b_gradient) const {
  const MatrixView a = a_.coordinates_.middleRows(first_, dimension_);
  const MatrixView b = b_.middleRows(first_, dimension_);
  auto by_a = a_gradient.middleRows(first_, dimension_);
  auto by_b = b_gradient.middleRows(first_, dimension_);

  Matrix by_products = std::move(adjoint.inner_products).matrix();
  if (const Array& by_distance = adjoint.squared_distances; by_distance.size() > 0) {
    AddScaledColumns(a, 2 * (by_distance.matrix() * Vector::Ones(cols())), by_a);
    AddScaledColumns(b, 2 * (by_distance.matrix().transpose() * Vector::Ones(rows())), by_b);
    if (by_products.size() == 0) by_products.setZero(rows(), cols());
    simd::AddScaled(-2, by_distance.data(), by_distance.size(), by_products.data());
  }
  if (by_products.size() > 0) {
    AddProduct(b, by_products.transpose(), by_a);
    AddProduct(a, by_products, by_b);
  }
  for (Index k = 0; k < std::ssize(adjoint.differences); ++k) {
    by_a.row(k) += adjoint.differences[k].rowwise().sum().matrix().transpose();
    by_b.row(k) -= adjoint.differences[k].colwise().sum().matrix();
  }
}

void Accumulate(Array& sum, Array term) {
  if (sum.size() == 0) {
    sum = std::move(term);
  } else {
    simd::AddScaled(1, term.data(), term.size(), sum.data());
  }
}

}  // namespace curvegp
