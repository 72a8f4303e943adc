#include "curvegp/core/coupled/trend.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "Eigen/Cholesky"
#include "curvegp/core/coupled/autoregression.h"
#include "unsupported/Eigen/FFT"

namespace curvegp {
namespace {

constexpr Index kMaxTerms = 4;
constexpr Index kValuesPerTerm = 12;
// A wave must be seen twice to be known to repeat. This allows for the error of its frequency.
constexpr double kFewestCycles = 1.8;
// BIC counts a cycle as this many parameters: its three, and one for the search of frequencies.
constexpr double kCycleParameters = 4;
// A series with fewer independent values than this has not been seen to return to any level.
constexpr double kFewestIndependentValues = 8;
constexpr int kGaussNewtonSteps = 3;

// A constant plus terms, fitted by least squares. A term is a cycle with a frequency in radians a
// step or, for the frequency zero, a line.
class Regression {
 public:
  // The frequencies are refined from those given.
  Regression(const Vector& series, std::vector<double> frequencies)
      : seen_(series.array().isFinite().cast<double>()),
        frequencies_(std::move(frequencies)),
        coefficients_(Vector::Zero(1 + 3 * std::ssize(frequencies_))),
        residuals_(series) {
    const Vector values = series.array().isFinite().select(series, 0);
    for (int step = 0; step <= kGaussNewtonSteps; ++step) {
      for (Index k = 0; k < std::ssize(frequencies_); ++k) {
        frequencies_[k] += std::clamp(coefficients_[3 * k + 3], -1.0, 1.0) / seen_.sum();
      }
      jacobian_ = Jacobian();
      const Matrix observed = seen_.asDiagonal() * jacobian_;
      normal_.compute(observed.transpose() * observed);
      coefficients_ = normal_.solve(observed.transpose() * values);
    }
    residuals_ -= jacobian_ * coefficients_;
  }

  const std::vector<double>& frequencies() const { return frequencies_; }
  const Vector& residuals() const { return residuals_; }
  double SquaredError() const { return (seen_.array() > 0).select(residuals_, 0).squaredNorm(); }

  // A coefficient's variance is that under white noise, times the noise's spectral density at the
  // term's frequency (Grenander, 1954).
  Trend Extend(const Autoregression& noise) const {
    Matrix scaled = jacobian_.transpose();
    for (Index i = 0; i < scaled.rows(); ++i) {
      const double frequency = i == 0 ? 0 : frequencies_[(i - 1) / 3];
      std::complex<double> response = 1;
      for (Index lag = 1; lag <= noise.coefficients.size(); ++lag) {
        response -= noise.coefficients[lag - 1] * std::polar(1.0, frequency * lag);
      }
      scaled.row(i) *= std::sqrt(noise.innovation_variance) / std::abs(response);
    }
    return {jacobian_ * coefficients_, scaled.cwiseProduct(normal_.solve(scaled)).colwise().sum()};
  }

 private:
  // A cycle's three columns are for its cosine, its sine and a change of its frequency. A line has
  // two of zeros, which the pivoted factorisation passes over.
  Matrix Jacobian() const {
    const Index count = seen_.size();
    const Eigen::ArrayXd times = Eigen::ArrayXd::LinSpaced(count, 0, count - 1.0) - seen_.sum() / 2;
    Matrix columns = Matrix::Zero(count, coefficients_.size());
    columns.col(0).setOnes();
    for (Index k = 0; k < std::ssize(frequencies_); ++k) {
      if (frequencies_[k] == 0) {
        columns.col(3 * k + 1) = times / seen_.sum();
        continue;
      }
      const Eigen::ArrayXd cosine = (frequencies_[k] * times).cos();
      const Eigen::ArrayXd sine = (frequencies_[k] * times).sin();
      columns.middleCols(3 * k + 1, 3) << cosine, sine,
          times / seen_.sum() *
              (coefficients_[3 * k + 2] * cosine - coefficients_[3 * k + 1] * sine);
    }
    return columns;
  }

  // One where the series has a value, and zero elsewhere.
  Vector seen_;
  std::vector<double> frequencies_;
  Vector coefficients_;
  Vector residuals_;
  Matrix jacobian_;
  Eigen::LDLT<Matrix> normal_;
};

double PeriodogramPeak(const Vector& series, double slowest) {
  std::vector<double> padded(std::bit_ceil(static_cast<size_t>(4 * series.size())));
  Eigen::Map<Vector>(padded.data(), series.size()) = series.array().isFinite().select(series, 0);
  std::vector<std::complex<double>> spectrum;
  Eigen::FFT<double>().fwd(spectrum, padded);
  const double step = 2 * std::numbers::pi / static_cast<double>(padded.size());
  const auto peak = std::ranges::max_element(
      spectrum.begin() + static_cast<Index>(std::ceil(slowest / step)),
      spectrum.begin() + std::ssize(padded) / 2, {}, [](auto value) { return std::norm(value); });
  return step * static_cast<double>(peak - spectrum.begin());
}

// Adds a line or the strongest cycle, whichever leaves less.
Regression WithNextTerm(const Vector& series, const std::vector<double>& frequencies,
                        const Vector& residuals, double slowest) {
  const auto with = [&](double frequency) {
    std::vector<double> more = frequencies;
    more.push_back(frequency);
    return Regression(series, std::move(more));
  };
  Regression cycle = with(PeriodogramPeak(residuals, slowest));
  if (std::ranges::count(frequencies, 0.0) > 0) return cycle;
  Regression line = with(0);
  // A cycle can slow down until it bends into a line.
  const bool bent = cycle.frequencies().back() < slowest;
  return bent || line.SquaredError() < cycle.SquaredError() ? line : cycle;
}

double Bic(const Autoregression& noise, const std::vector<double>& frequencies, Index count) {
  auto parameters = static_cast<double>(noise.coefficients.size());
  for (const double frequency : frequencies) parameters += frequency == 0 ? 1 : kCycleParameters;
  const auto n = static_cast<double>(count);
  return n * std::log(noise.innovation_variance) + parameters * std::log(n);
}

bool Wanders(const Autoregression& noise, Index count) {
  const double long_run = noise.innovation_variance / std::pow(1 - noise.coefficients.sum(), 2);
  return static_cast<double>(count) * noise.autocovariances[0] <
         kFewestIndependentValues * long_run;
}

// A series that wanders, or is part of a slower wave, can leave the range that it has had so far.
// Its further slope is unknown, with a spread that would cross that range, of about four standard
// deviations, in the time of the record.
void AddUnknownSlope(const Vector& series, double variance, Trend& trend) {
  const double slope =
      4 * std::sqrt(variance) / static_cast<double>(series.array().isFinite().count());
  double steps = 0;
  for (Index t = 0; t < series.size(); ++t) {
    steps = std::isnan(series[t]) ? steps + 1 : 0;
    trend.variance[t] += std::pow(slope * steps, 2);
  }
}

}  // namespace

Trend FitTrend(const Vector& series, double least_variance) {
  const Index count = series.array().isFinite().count();
  const double slowest = 2 * std::numbers::pi * kFewestCycles / static_cast<double>(count);
  const Autoregression alone = FitAutoregression(series, least_variance);
  Trend best{Vector::Zero(series.size()), Vector::Zero(series.size())};
  if (Wanders(alone, count)) AddUnknownSlope(series, alone.autocovariances[0], best);
  double lowest = Bic(alone, {}, count);
  std::vector<double> frequencies;
  Vector residuals = series;
  // The search goes on past a term that does not pay: an autoregression mimics a line and a cycle
  // together about as well as it does either.
  for (Index terms = 1; terms <= std::min(kMaxTerms, count / kValuesPerTerm); ++terms) {
    const Regression fit = WithNextTerm(series, frequencies, residuals, slowest);
    frequencies = fit.frequencies();
    residuals = fit.residuals();
    const Autoregression noise = FitAutoregression(residuals, least_variance);
    const auto too_slow = [&](double frequency) { return frequency != 0 && frequency < slowest; };
    if (std::ranges::any_of(frequencies, too_slow) || Wanders(noise, count)) continue;
    if (const double bic = Bic(noise, frequencies, count); bic < lowest) {
      lowest = bic;
      best = fit.Extend(noise);
    }
  }
  return best;
}

}  // namespace curvegp
