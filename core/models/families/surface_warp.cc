#include "curvegp/core/models/families/surface_warp.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/models/features/chebyshev.h"
#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// Where the search for each length scale starts and stops, in half ranges.
constexpr double kValueStart = 1.5;
constexpr double kShortestValue = 0.25;
constexpr double kPositionStart = 0.15;
constexpr double kShortestPosition = 0.05;
constexpr double kShortestGiven = 0.02;
// New curves often go a little beyond the training values, and inside the nodes they are cheaper.
constexpr double kRangeMargin = 1.1;
constexpr double kEigenvalueCutoff = 1e-13;
constexpr double kFeatureCutoff = 1e-14;

// The features' overall size is left to the linear kernel on them.
std::vector<Parameter> SideParameters(const Kernel& kernel, double start, double shortest) {
  KernelPriors priors;
  priors.lengthscale.start = std::log(start);
  priors.lengthscale.lower = std::log(shortest);
  priors.lengthscale.upper = 4;
  std::vector<Parameter> parameters = kernel.Parameters(priors);
  parameters.front() = Pinned(parameters.front().start);
  return parameters;
}

double ShortestGiven(const KernelExpression& kernel) {
  double shortest = HUGE_VAL;
  for (const KernelProduct& product : kernel) {
    for (const KernelFactor& factor : product) {
      shortest = std::min(shortest, factor.lengthscale.value_or(HUGE_VAL));
    }
  }
  return shortest;
}

// The product of two small eigenvalues is negligible, and so are most features.
std::vector<Index> Significant(const Matrix& features) {
  Vector sizes = Vector::Zero(features.rows());
  for (const auto column : features.colwise()) sizes += column.cwiseAbs2();
  const double smallest = kFeatureCutoff * sizes.maxCoeff();
  std::vector<Index> kept;
  for (Index k = 0; k < sizes.size(); ++k) {
    if (sizes[k] >= smallest) kept.push_back(k);
  }
  return kept;
}

Vector UnitPositions(const Axis& axis) { return 2 * axis.coordinates().array() - 1; }

}  // namespace

absl::StatusOr<std::shared_ptr<const SurfaceWarp>> SurfaceWarp::Create(
    const Layout& layout, size_t curve, const Matrix& inputs, KernelExpression expression) {
  const double given = ShortestGiven(expression);
  if (given < kShortestGiven) {
    return InvalidArgument("fgam needs length scales of at least {}, not {}", kShortestGiven,
                           given);
  }
  Kernel kernel{.joint = std::move(expression)};
  const Axis& axis = layout.axes()[curve];
  const Vector value_nodes = ChebyshevNodes(NodesFor(std::min(given, kShortestValue)));
  // A grid with no more points than that is its own nodes, and exact for any kernel.
  const Index count = NodesFor(std::min(given, kShortestPosition));
  const Vector position_nodes = axis.size() <= count ? UnitPositions(axis) : ChebyshevNodes(count);

  Side values{Points(value_nodes.transpose()), SideParameters(kernel, kValueStart, kShortestValue)};
  Side positions{Points(position_nodes.transpose()),
                 SideParameters(kernel, kPositionStart, kShortestPosition)};
  return std::shared_ptr<const SurfaceWarp>(new SurfaceWarp(
      layout, curve, inputs, std::move(kernel), std::move(values), std::move(positions)));
}

SurfaceWarp::SurfaceWarp(const Layout& layout, size_t curve, const Matrix& inputs, Kernel kernel,
                         Side values, Side positions)
    : curve_(curve),
      rows_(layout.curve_rows(curve)),
      kernel_(std::move(kernel)),
      values_(std::move(values)),
      positions_(std::move(positions)),
      weights_(layout.axes()[curve].weights()),
      to_coefficients_(ChebyshevTransform(values_.nodes.size())) {
  const double low = Rows(inputs, rows_).minCoeff();
  const double high = Rows(inputs, rows_).maxCoeff();
  center_ = (low + high) / 2;
  half_range_ = high > low ? kRangeMargin * (high - low) / 2 : 1;

  const Index nodes = positions_.nodes.size();
  position_basis_ = nodes == rows_.size
                        ? Matrix(Matrix::Identity(nodes, nodes))
                        : ChebyshevPolynomials(UnitPositions(layout.axes()[curve]), nodes) *
                              ChebyshevTransform(nodes);
}

Matrix SurfaceWarp::Reduce(const Matrix& inputs) const {
  const Index nodes = values_.nodes.size();
  const PackedMatrix integrate(position_basis_.transpose() * weights_.asDiagonal());
  Matrix reduced(integrate.rows() * nodes, inputs.cols());
  for (Index i = 0; i < inputs.cols(); ++i) {
    const Vector x = (Rows(inputs, rows_).col(i).array() - center_) / half_range_;
    integrate.MultiplyInto(ChebyshevPolynomials(x, nodes),
                           Matrix::Map(reduced.col(i).data(), integrate.rows(), nodes));
  }
  return reduced;
}

std::vector<Parameter> SurfaceWarp::Parameters() const {
  std::vector<Parameter> parameters = values_.parameters;
  parameters.insert(parameters.end(), positions_.parameters.begin(), positions_.parameters.end());
  return parameters;
}

Warp::Output SurfaceWarp::Apply(const VectorView& parameters, const Matrix& reduced) const {
  const Vector of_values = parameters.head(parameters.size() / 2);
  const Vector of_positions = parameters.tail(parameters.size() / 2);
  const Matrix rx = Root(values_, of_values);
  const Matrix series = to_coefficients_ * rx;
  const Matrix rt = Root(positions_, of_positions);
  const auto phi = [&reduced, rows = rt.rows(), cols = rx.rows()](Index i) {
    return Matrix::Map(reduced.col(i).data(), rows, cols);
  };

  // Phi_i C Rx, side by side, so that Rt meets them all in one product.
  const Index count = reduced.cols();
  const auto halfway = std::make_shared<Matrix>(rt.rows(), rx.cols() * count);
  for (Index i = 0; i < count; ++i) {
    halfway->middleCols(i * rx.cols(), rx.cols()).noalias() = phi(i) * series;
  }
  Matrix features = PackedMatrix(rt.transpose()) * *halfway;
  features.resize(rt.cols() * rx.cols(), count);
  const std::vector<Index> kept = Significant(features);

  const auto pullback = [=, this](const Matrix& by_kept) {
    Matrix by_features = Matrix::Zero(rt.cols() * rx.cols(), count);
    by_features(kept, Eigen::indexing::all) = by_kept;
    const auto by_products = Matrix::Map(by_features.data(), rt.cols(), rx.cols() * count);
    const Matrix by_halfway = PackedMatrix(rt) * by_products;
    Matrix by_series = Matrix::Zero(rx.rows(), rx.cols());
    for (Index i = 0; i < count; ++i) {
      by_series.noalias() += phi(i).transpose() * by_halfway.middleCols(i * rx.cols(), rx.cols());
    }
    Vector gradient(2 * of_values.size());
    gradient << PullbackRoot(values_, of_values, rx, to_coefficients_.transpose() * by_series),
        PullbackRoot(positions_, of_positions, rt, *halfway * by_products.transpose());
    return gradient;
  };
  return {features(kept, Eigen::indexing::all), pullback};
}

IntegralMap SurfaceWarp::Freeze(const VectorView& parameters) const {
  const Index half = parameters.size() / 2;
  return IntegralMap(
      {.curve = curve_,
       .center = center_,
       .half_range = half_range_,
       .value_kernel = kernel_.At(parameters.head(half)),
       .value_root = Root(values_, parameters.head(half)),
       .position_features = position_basis_ * Root(positions_, parameters.tail(half))});
}

Matrix SurfaceWarp::Root(const Side& side, const VectorView& parameters) const {
  const Eigenpairs pairs =
      LeadingEigenpairs(kernel_.At(parameters).Cross(side.nodes, side.nodes.coordinates()),
                        side.nodes.size(), kEigenvalueCutoff);
  return pairs.vectors * pairs.values.cwiseSqrt().asDiagonal();
}

// The likelihood depends on R only through K = R R^T, so by_root = 2 G R for its derivative G with
// respect to K. That gives G everywhere but between two dropped eigenvectors, where K hardly moves.
Vector SurfaceWarp::PullbackRoot(const Side& side, const VectorView& parameters, const Matrix& root,
                                 const Matrix& by_root) const {
  const Vector inverse_norms = root.colwise().norm().cwiseInverse();
  const Matrix u = root * inverse_norms.asDiagonal();
  const Matrix g_u = by_root * inverse_norms.asDiagonal() / 2;
  const Matrix weights = (2 * g_u - u * (u.transpose() * g_u)) * u.transpose();
  KernelGradient gradient{Vector::Zero(parameters.size())};
  kernel_.At(parameters).Pullback(side.nodes, side.nodes.coordinates(), weights, gradient);
  return gradient.parameters;
}

}  // namespace curvegp
