#include "curvegp/core/gp/expression_values.h"

#include <cmath>
#include <numbers>

#include "curvegp/core/gp/simd.h"

namespace curvegp {
namespace {

using enum KernelKind;

struct FactorValues {
  Array value;
  // The derivative with respect to the squared distance for a radial kernel, and to the inner
  // product for poly.
  Array slope;
};

// The radial kinds come first in KernelKind, in the order of the shapes.
static_assert(static_cast<int>(kRationalQuadratic) ==
              static_cast<int>(simd::Radial::Shape::kRationalQuadratic));

double Dot(const Array& a, const Array& b) { return simd::Dot(a.data(), b.data(), a.size()); }

FactorValues Radial(const simd::Radial& radial, const Array& squared_distances, bool with_slope) {
  FactorValues values;
  values.value.resizeLike(squared_distances);
  if (with_slope) values.slope.resizeLike(squared_distances);
  simd::Evaluate(radial, squared_distances.data(), squared_distances.size(), values.value.data(),
                 with_slope ? values.slope.data() : nullptr);
  return values;
}

// The periodic kernel is SE in the distance between points wound onto unit circles.
Array SquaredChords(const KernelFactor& factor, const Pairs& pairs) {
  Array chords = Array::Zero(pairs.rows(), pairs.cols());
  for (Index k = 0; k < pairs.dimension(); ++k) {
    chords += (2 * (pairs.Differences(k) * (std::numbers::pi / *factor.period)).sin()).square();
  }
  return chords;
}

FactorValues EvaluateFactor(const KernelFactor& factor, Pairs& pairs, bool with_slope) {
  const double variance = *factor.variance;
  switch (factor.kind) {
    case kLinear:
      return {variance * pairs.inner_products(), {}};
    case kPolynomial: {
      const Array base = pairs.inner_products() + *factor.offset;
      Array lower = Array::Constant(base.rows(), base.cols(), variance);
      for (int power = 1; power < factor.degree; ++power) lower *= base;
      return {lower * base, lower * factor.degree};
    }
    case kPeriodic:
      return Radial({simd::Radial::Shape::kSquaredExponential, variance, *factor.lengthscale, 0},
                    SquaredChords(factor, pairs), with_slope);
    default:
      return Radial({static_cast<simd::Radial::Shape>(factor.kind), variance, *factor.lengthscale,
                     factor.alpha.value_or(0)},
                    pairs.squared_distances(), with_slope);
  }
}

Array EvaluateProduct(const KernelProduct& product, Pairs& pairs) {
  Array value = EvaluateFactor(product.front(), pairs, false).value;
  for (size_t f = 1; f < product.size(); ++f)
    value *= EvaluateFactor(product[f], pairs, false).value;
  return value;
}

// `by_chords` is the derivative with respect to SquaredChords.
void PullbackPeriodic(const KernelFactor& factor, const Pairs& pairs, const Array& by_chords,
                      Pairs::Adjoint& adjoint, double* gradient) {
  const double frequency = 2 * std::numbers::pi / *factor.period;
  gradient[1] -= 2 * Dot(by_chords, SquaredChords(factor, pairs));
  adjoint.differences.resize(pairs.dimension());
  for (Index k = 0; k < pairs.dimension(); ++k) {
    const Array differences = pairs.Differences(k);
    Array by_difference = by_chords * 2 * frequency * (frequency * differences).sin();
    gradient[2] -= Dot(by_difference, differences);
    Accumulate(adjoint.differences[k], std::move(by_difference));
  }
}

// `gradient` points at this factor's hyperparameters, in the order of Hyperparameters().
void PullbackFactor(const KernelFactor& factor, Pairs& pairs, const Array& weights, Array value,
                    Array slope, bool moving, Pairs::Adjoint& adjoint, double* gradient) {
  gradient[0] += Dot(weights, value);
  if (factor.kind == kLinear) {
    if (moving) Accumulate(adjoint.inner_products, *factor.variance * weights);
    return;
  }
  slope *= weights;
  if (factor.kind == kPeriodic) return PullbackPeriodic(factor, pairs, slope, adjoint, gradient);
  if (factor.kind == kPolynomial) {
    gradient[1] += *factor.offset * slope.sum();
    if (moving) Accumulate(adjoint.inner_products, std::move(slope));
    return;
  }
  const double stretch = Dot(slope, pairs.squared_distances());
  gradient[1] -= 2 * stretch;
  if (factor.kind == kRationalQuadratic) {
    const double unit = 2 * *factor.alpha * *factor.lengthscale * *factor.lengthscale;
    value *= (pairs.squared_distances() / unit).log1p();
    gradient[2] -= *factor.alpha * Dot(weights, value) + stretch;
  }
  if (moving) Accumulate(adjoint.squared_distances, std::move(slope));
}

}  // namespace

Array Evaluate(const KernelExpression& expression, Pairs& pairs) {
  Array sum;
  for (const KernelProduct& product : expression) Accumulate(sum, EvaluateProduct(product, pairs));
  return sum;
}

void AddValues(const KernelExpression& expression, Pairs& pairs, Matrix& sum) {
  for (const KernelProduct& product : expression) {
    if (product.size() == 1 && product[0].kind == kLinear) {
      simd::AddScaled(*product[0].variance, pairs.inner_products().data(), sum.size(), sum.data());
    } else {
      simd::AddScaled(1, EvaluateProduct(product, pairs).data(), sum.size(), sum.data());
    }
  }
}

double EvaluateOnDiagonal(const KernelExpression& expression, double squared_norm) {
  double sum = 0;
  for (const KernelProduct& product : expression) {
    double value = 1;
    for (const KernelFactor& factor : product) {
      value *= *factor.variance;
      if (factor.kind == kLinear) value *= squared_norm;
      if (factor.kind == kPolynomial) {
        value *= std::pow(*factor.offset + squared_norm, factor.degree);
      }
    }
    sum += value;
  }
  return sum;
}

Pairs::Adjoint Pullback(const KernelExpression& expression, Pairs& pairs, const Array& weights,
                        bool moving, Eigen::Ref<Vector> gradient) {
  Pairs::Adjoint adjoint;
  double* next = gradient.data();
  for (const KernelProduct& product : expression) {
    for (const KernelFactor& factor : product) {
      // Products are rare and short, so their factors are recomputed rather than kept.
      Array others;
      for (const KernelFactor& other : product) {
        if (&other == &factor) continue;
        others = (others.size() > 0 ? others : weights) * EvaluateFactor(other, pairs, false).value;
      }
      FactorValues values = EvaluateFactor(factor, pairs, true);
      PullbackFactor(factor, pairs, others.size() > 0 ? others : weights, std::move(values.value),
                     std::move(values.slope), moving, adjoint, next);
      next += Hyperparameters(factor.kind).size();
    }
  }
  return adjoint;
}

Index HyperparameterCount(const KernelExpression& expression) {
  Index count = 0;
  for (const KernelProduct& product : expression) {
    for (const KernelFactor& factor : product) count += std::ssize(Hyperparameters(factor.kind));
  }
  return count;
}

}  // namespace curvegp
