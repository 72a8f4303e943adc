#include "curvegp/core/coupled/dynamics.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "curvegp/core/coupled/kalman.h"
#include "curvegp/core/coupled/trend.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
// The floor on the noise, as a fraction of the variance. It bounds the filter's condition number
// where the data are exact.
constexpr double kLeastNoise = 1e-8;
constexpr double kLargestLeverage = 0.95;

// Sites where only this process is recorded are regressed on the coefficients, which are
// uncorrelated and of unit variance.
Matrix Loadings(const Anomalies& anomalies, const Indices& paired, const Matrix& weights,
                const Matrix& coefficients) {
  Matrix loadings =
      anomalies.values.transpose() * coefficients / static_cast<double>(coefficients.rows() - 1);
  loadings(paired, Eigen::indexing::all) = weights;
  return loadings;
}

// The noise variance of a new measurement at each site. The residuals understate it, as both the
// coefficients and the loadings were fitted to them.
Vector SiteNoiseVariances(const Matrix& residuals, const Vector& leverages, Index patterns) {
  const Eigen::ArrayXX<bool> seen = residuals.array().isFinite();
  const Eigen::ArrayXd counts = seen.cast<double>().colwise().sum();
  const Eigen::ArrayXd squares = seen.select(residuals, 0).colwise().squaredNorm();
  const auto fitted = static_cast<double>(patterns + 1);
  return squares / (counts - fitted).max(1) * (1 + fitted / counts) /
         (1 - leverages.array().min(kLargestLeverage));
}

struct Dynamics {
  DynamicModel model;
  // What the coefficients' trends add at each time and site. Empty without a forecast.
  CurveBands trend = {};
};

// `centred` has a row for every time and, unlike the anomalies, still has NaN in its gaps. Only a
// forecast needs trends: in a gap, the neighbouring times and sites carry them.
Dynamics FitDynamics(const Expansion& expansion, int process, const Matrix& centred,
                     Index horizon) {
  const Anomalies& anomalies = expansion.anomalies[process];
  const Patterns& patterns = expansion.patterns;
  const Indices paired = anomalies.ColumnsOf(patterns.sites);
  const Index count = patterns.ratios.size();
  const Vector stddevs = process == 0 ? Vector::Ones(count) : Vector(patterns.ratios.cwiseSqrt());
  const Matrix coefficients = anomalies.values(Eigen::indexing::all, paired) * patterns.dual_basis *
                              stddevs.cwiseInverse().asDiagonal();

  DynamicModel model{
      Loadings(anomalies, paired, patterns.weights * stddevs.asDiagonal(), coefficients)};
  CurveBands trends{Matrix(centred.rows(), count), Matrix(centred.rows(), count)};
  for (Index k = 0; k < count; ++k) {
    Vector series = Vector::Constant(centred.rows(), kMissing);
    series(anomalies.times) = coefficients.col(k);
    if (horizon > 0) {
      const Trend trend = FitTrend(series, kLeastNoise);
      trends.mean.col(k) = trend.mean;
      trends.variance.col(k) = series.array().isNaN().select(trend.variance, 0);
      series -= trend.mean;
    }
    model.dynamics.push_back(FitAutoregression(series, kLeastNoise));
  }
  Vector leverages = Vector::Zero(centred.cols());
  leverages(paired) = patterns.weights.cwiseProduct(patterns.dual_basis).rowwise().sum();
  const Matrix residuals =
      centred(anomalies.times, Eigen::indexing::all) - coefficients * model.loadings.transpose();
  model.noise_variances = SiteNoiseVariances(residuals, leverages, count)
                              .cwiseMax(kLeastNoise * anomalies.values.array().square().mean());
  if (horizon == 0) return {model};
  return {model,
          {trends.mean * model.loadings.transpose(),
           trends.variance * model.loadings.cwiseAbs2().transpose()}};
}

// A site's residuals from the patterns may be autocorrelated, as when it has a season of its own.
// If so, an autoregression fitted to them replaces white noise in the site's gaps and forecast.
absl::Status AddResidualAutoregression(const Vector& values, double noise_variance,
                                       Eigen::Ref<Vector> mean, Eigen::Ref<Vector> variance) {
  Index first = 0;
  while (first < values.size() && !std::isnan(values[first])) ++first;
  if (first == values.size()) return absl::OkStatus();
  const Vector residuals = (values - mean) / std::sqrt(noise_variance);
  const Autoregression own = FitAutoregression(residuals, kLeastNoise);
  if (own.coefficients.isZero(0)) return absl::OkStatus();

  // An AR(p) process is Markov in its last p values, so start that many before the first gap.
  first = std::max<Index>(0, first - own.coefficients.size());
  const double stationary_variance = own.autocovariances[0];
  CURVEGP_ASSIGN_OR_RETURN(
      const CurveBands residual_bands,
      KalmanSmooth(
          {Matrix::Ones(1, 1), {own}, Vector::Constant(1, kLeastNoise * stationary_variance)},
          residuals.tail(values.size() - first)));
  for (Index t = first; t < values.size(); ++t) {
    if (!std::isnan(values[t])) continue;
    mean[t] += std::sqrt(noise_variance) * residual_bands.mean(t - first);
    variance[t] -= noise_variance * (1 - residual_bands.variance(t - first) / stationary_variance);
  }
  return absl::OkStatus();
}

absl::StatusOr<CurveBands> SmoothSeries(const Series& series, const Expansion& expansion,
                                        int process, Index horizon, const Cancelled& cancelled) {
  const Anomalies& anomalies = expansion.anomalies[process];
  const Index times = series.times.size();
  Matrix centred = Matrix::Constant(times + horizon, anomalies.means.size(), kMissing);
  centred.topRows(times) = series.values(Eigen::indexing::all, anomalies.sites);
  centred.rowwise() -= anomalies.means.transpose();
  const auto [model, trend] = FitDynamics(expansion, process, centred, horizon);
  if (horizon > 0) centred -= trend.mean;
  CURVEGP_ASSIGN_OR_RETURN(CurveBands bands, KalmanSmooth(model, centred, cancelled));
  for (Index j = 0; j < centred.cols(); ++j) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    CURVEGP_RETURN_IF_ERROR(AddResidualAutoregression(centred.col(j), model.noise_variances[j],
                                                      bands.mean.col(j), bands.variance.col(j)));
  }
  if (horizon > 0) {
    bands.mean += trend.mean;
    bands.variance += trend.variance;
  }
  bands.mean.rowwise() += anomalies.means.transpose();
  return bands;
}

}  // namespace

absl::StatusOr<std::array<CurveBands, 2>> SmoothNetwork(const Network& network, Index patterns,
                                                        Index horizon, const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const Expansion expansion,
                           ComputeExpansion(network, patterns, cancelled));
  std::array<CurveBands, 2> smoothed;
  for (const int p : {0, 1}) {
    CURVEGP_ASSIGN_OR_RETURN(smoothed[p],
                             SmoothSeries(network.series[p], expansion, p, horizon, cancelled));
  }
  return smoothed;
}

void FillGaps(const CurveBands& smoothed, Series& series) {
  const Indices recorded = series.RecordedSites();
  const Matrix values = series.values(Eigen::indexing::all, recorded);
  series.values.setConstant(kMissing);
  series.values(Eigen::indexing::all, recorded) =
      values.array().isNaN().select(smoothed.mean.topRows(values.rows()), values);
}

}  // namespace curvegp
