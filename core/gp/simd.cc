#include "curvegp/core/gp/simd.h"

#include <algorithm>

// Vectors whose size is unknown at compile time cannot be kept in arrays.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvegp/core/gp/simd.cc"
#include "hwy/foreach_target.h"

#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace curvegp::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Pack = hn::Vec<Tag>;
using std::ptrdiff_t;

constexpr Tag kTag;
constexpr ptrdiff_t kLanes = hn::MaxLanes(kTag);
// A block of kPacks x kWidth sums, with its operands, just fills the registers.
constexpr int kPacks = 3;
constexpr int kWidth = kLanes == 8 ? 8 : 4;

HWY_INLINE Pack Constant(double value) { return hn::Set(kTag, value); }

HWY_INLINE void StoreFirst(Pack pack, ptrdiff_t count, double* to) {
  if (count >= kLanes) return hn::StoreU(pack, kTag, to);
  double lanes[kLanes];
  hn::StoreU(pack, kTag, lanes);
  for (ptrdiff_t i = 0; i < count; ++i) to[i] = lanes[i];
}

HWY_INLINE Pack LoadFirst(const double* from, ptrdiff_t count) {
  if (count >= kLanes) return hn::LoadU(kTag, from);
  double lanes[kLanes] = {};
  std::copy_n(from, count, lanes);
  return hn::LoadU(kTag, lanes);
}

template <int kColumns>
HWY_INLINE void MultiplyBlock(const PanelProduct& operands, ptrdiff_t row, ptrdiff_t column) {
  Pack sums[kColumns][kPacks];
#pragma GCC unroll 24
  for (int i = 0; i < kColumns * kPacks; ++i) sums[i / kPacks][i % kPacks] = hn::Zero(kTag);

  const double* right = operands.right + column * operands.right_stride;
  for (ptrdiff_t k = 0; k < operands.depth; ++k) {
    const double* left = operands.panel + k * kPanelRows + row;
#pragma GCC unroll 24
    for (int i = 0; i < kColumns * kPacks; ++i) {
      Pack& sum = sums[i / kPacks][i % kPacks];
      sum = hn::MulAdd(hn::LoadU(kTag, left + i % kPacks * kLanes),
                       Constant(right[i / kPacks * operands.right_stride + k]), sum);
    }
  }

#pragma GCC unroll 24
  for (int i = 0; i < kColumns * kPacks; ++i) {
    const ptrdiff_t first = row + i % kPacks * kLanes;
    if (first >= operands.rows) continue;
    StoreFirst(sums[i / kPacks][i % kPacks], operands.rows - first,
               operands.product + (column + i / kPacks) * operands.product_stride + first);
  }
}

void MultiplyPanel(const PanelProduct& operands) {
  for (ptrdiff_t row = 0; row < operands.rows; row += kPacks * kLanes) {
    ptrdiff_t column = 0;
    for (; column + kWidth <= operands.columns; column += kWidth) {
      MultiplyBlock<kWidth>(operands, row, column);
    }
    for (; column < operands.columns; ++column) MultiplyBlock<1>(operands, row, column);
  }
}

struct ValueAndSlope {
  Pack value;
  Pack slope;
};

// At unit variance, as a function of r2 = (distance / lengthscale)^2.
template <Radial::Shape kShape>
HWY_INLINE ValueAndSlope Shaped(Pack r2, double alpha) {
  using enum Radial::Shape;
  const Pack one = Constant(1);
  if constexpr (kShape == kSquaredExponential) {
    const Pack value = hn::Exp(kTag, Constant(-0.5) * r2);
    return {value, Constant(-0.5) * value};
  } else if constexpr (kShape == kRationalQuadratic) {
    const Pack excess = r2 * Constant(0.5 / alpha);
    const Pack value = hn::Exp(kTag, Constant(-alpha) * hn::Log1p(kTag, excess));
    return {value, Constant(-0.5) * value / (one + excess)};
  } else {
    const Pack s = hn::Sqrt(r2 * Constant(kShape == kMatern12 ? 1 : kShape == kMatern32 ? 3 : 5));
    const Pack decay = hn::Exp(kTag, hn::Neg(s));
    if constexpr (kShape == kMatern12) {
      // The kink has no slope, and nothing moves a point away from itself.
      return {decay, hn::IfThenElseZero(s > hn::Zero(kTag), Constant(-0.5) * decay / s)};
    } else if constexpr (kShape == kMatern32) {
      return {(one + s) * decay, Constant(-1.5) * decay};
    } else {
      return {(one + s + r2 * Constant(5.0 / 3)) * decay, Constant(-5.0 / 6) * (one + s) * decay};
    }
  }
}

template <Radial::Shape kShape>
void EvaluateShape(const Radial& kernel, const double* squared_distances, ptrdiff_t count,
                   double* values, double* slopes) {
  const Pack variance = Constant(kernel.variance);
  const Pack precision = Constant(1 / (kernel.lengthscale * kernel.lengthscale));
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const ValueAndSlope unit =
        Shaped<kShape>(precision * LoadFirst(squared_distances + i, count - i), kernel.alpha);
    StoreFirst(variance * unit.value, count - i, values + i);
    if (slopes != nullptr) StoreFirst(variance * precision * unit.slope, count - i, slopes + i);
  }
}

void EvaluateRadial(const Radial& kernel, const double* squared_distances, ptrdiff_t count,
                    double* values, double* slopes) {
  using enum Radial::Shape;
  // In the order of Radial::Shape.
  constexpr decltype(&EvaluateRadial) kLoops[] = {
      EvaluateShape<kSquaredExponential>, EvaluateShape<kMatern12>, EvaluateShape<kMatern32>,
      EvaluateShape<kMatern52>, EvaluateShape<kRationalQuadratic>};
  kLoops[static_cast<int>(kernel.shape)](kernel, squared_distances, count, values, slopes);
}

void DecayInPlace(double* exponents, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const Pack exponent = LoadFirst(exponents + i, count - i);
    StoreFirst(hn::IfThenZeroElse(exponent < Constant(-100), hn::Exp(kTag, exponent)), count - i,
               exponents + i);
  }
}

}  // namespace curvegp::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvegp::simd {

HWY_EXPORT(MultiplyPanel);
HWY_EXPORT(EvaluateRadial);
HWY_EXPORT(DecayInPlace);

void Multiply(const PanelProduct& operands) { HWY_DYNAMIC_DISPATCH(MultiplyPanel)(operands); }

void Evaluate(const Radial& kernel, const double* squared_distances, std::ptrdiff_t count,
              double* values, double* slopes) {
  HWY_DYNAMIC_DISPATCH(EvaluateRadial)(kernel, squared_distances, count, values, slopes);
}

void Decay(double* exponents, std::ptrdiff_t count) {
  HWY_DYNAMIC_DISPATCH(DecayInPlace)(exponents, count);
}

}  // namespace curvegp::simd
#endif
