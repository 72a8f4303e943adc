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
// A block of three packs by this many columns, with its operands, just fills the registers.
constexpr int kWidth = kLanes == 8 ? 8 : 4;

HWY_INLINE Pack Constant(double value) { return hn::Set(kTag, value); }

// Part of a pack goes through the stack, unless the processor can mask an access to memory.
HWY_INLINE void StoreFirst(Pack pack, ptrdiff_t count, double* to) {
  if (count >= kLanes) return hn::StoreU(pack, kTag, to);
  if (!HWY_MEM_OPS_MIGHT_FAULT) return hn::BlendedStore(pack, hn::FirstN(kTag, count), kTag, to);
  double lanes[kLanes];
  hn::StoreU(pack, kTag, lanes);
  for (ptrdiff_t i = 0; i < count; ++i) to[i] = lanes[i];
}

HWY_INLINE Pack LoadFirst(const double* from, ptrdiff_t count) {
  if (count >= kLanes) return hn::LoadU(kTag, from);
  if (!HWY_MEM_OPS_MIGHT_FAULT) return hn::MaskedLoad(hn::FirstN(kTag, count), kTag, from);
  double lanes[kLanes] = {};
  std::copy_n(from, count, lanes);
  return hn::LoadU(kTag, lanes);
}

template <int kPacks, int kColumns>
HWY_INLINE void MultiplyBlock(const PanelProduct& operands, ptrdiff_t row, ptrdiff_t column) {
  Pack sums[kColumns][kPacks];
#pragma GCC unroll 24
  for (int i = 0; i < kColumns * kPacks; ++i) sums[i / kPacks][i % kPacks] = hn::Zero(kTag);

  const double* left = operands.panel + row;
  const double* right = operands.right + column * operands.right_stride;
  for (ptrdiff_t k = 0; k < operands.depth; ++k, left += Padded(operands.rows)) {
#pragma GCC unroll 24
    for (int i = 0; i < kColumns * kPacks; ++i) {
      Pack& sum = sums[i / kPacks][i % kPacks];
      sum = hn::MulAdd(hn::Load(kTag, left + i % kPacks * kLanes),
                       Constant(right[i / kPacks * operands.right_stride + k]), sum);
    }
  }

  // These are copied, because the compiler must assume that a store could change `operands`.
  double* const product = operands.product + column * operands.product_stride + row;
  const ptrdiff_t stride = operands.product_stride;
  const ptrdiff_t last_rows = operands.rows - row - (kPacks - 1) * kLanes;
#pragma GCC unroll 24
  for (int i = 0; i < kColumns * kPacks; ++i) {
    StoreFirst(sums[i / kPacks][i % kPacks], i % kPacks == kPacks - 1 ? last_rows : kLanes,
               product + i / kPacks * stride + i % kPacks * kLanes);
  }
}

// The widest blocks that fit, then narrower ones.
template <int kPacks, int kColumns = kWidth>
void MultiplyBand(const PanelProduct& operands, ptrdiff_t row, ptrdiff_t column = 0) {
  for (; column + kColumns <= operands.columns; column += kColumns) {
    MultiplyBlock<kPacks, kColumns>(operands, row, column);
  }
  if constexpr (kColumns > 1) MultiplyBand<kPacks, kColumns / 2>(operands, row, column);
}

void MultiplyPanel(const PanelProduct& operands) {
  ptrdiff_t row = 0;
  for (; operands.rows - row > 2 * kLanes; row += 3 * kLanes) MultiplyBand<3>(operands, row);
  if (operands.rows - row > kLanes) return MultiplyBand<2>(operands, row);
  if (operands.rows > row) MultiplyBand<1>(operands, row);
}

double SumOfProducts(const double* a, const double* b, ptrdiff_t count) {
  Pack sum = hn::Zero(kTag);
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    sum = hn::MulAdd(LoadFirst(a + i, count - i), LoadFirst(b + i, count - i), sum);
  }
  return hn::GetLane(hn::SumOfLanes(kTag, sum));
}

void AddInPlace(double factor, const double* term, ptrdiff_t count, double* sum) {
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const Pack before = LoadFirst(sum + i, count - i);
    StoreFirst(hn::MulAdd(Constant(factor), LoadFirst(term + i, count - i), before), count - i,
               sum + i);
  }
}

void DistancesFromProducts(const double* products, const double* a_norms, double b_norm,
                           ptrdiff_t count, double* distances) {
  // |a|^2 + |b|^2 - 2 a.b leaves rounding where points coincide, which a square root would blow up.
  // Shrinking the norms by a little more than that rounding makes the distance exactly zero.
  const Pack shrink = Constant(1 - 4e-15);
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const Pack norms = shrink * (LoadFirst(a_norms + i, count - i) + Constant(b_norm));
    const Pack distance = hn::MulAdd(Constant(-2), LoadFirst(products + i, count - i), norms);
    StoreFirst(hn::IfThenZeroElse(distance < hn::Zero(kTag), distance), count - i, distances + i);
  }
}

struct ValueAndSlope {
  Pack value;
  Pack slope;
};

// The kernel's value and slope at unit variance, as functions of r2 = (distance / lengthscale)^2.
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
      // At zero distance the kernel has no derivative. Zero is safe there, because no parameter
      // moves a point away from itself.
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
HWY_EXPORT(SumOfProducts);
HWY_EXPORT(AddInPlace);
HWY_EXPORT(DistancesFromProducts);
HWY_EXPORT(EvaluateRadial);
HWY_EXPORT(DecayInPlace);

void Multiply(const PanelProduct& operands) { HWY_DYNAMIC_DISPATCH(MultiplyPanel)(operands); }

double Dot(const double* a, const double* b, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(SumOfProducts)(a, b, count);
}

void AddScaled(double factor, const double* term, std::ptrdiff_t count, double* sum) {
  HWY_DYNAMIC_DISPATCH(AddInPlace)(factor, term, count, sum);
}

void SquaredDistances(const double* products, const double* a_norms, double b_norm,
                      std::ptrdiff_t count, double* distances) {
  HWY_DYNAMIC_DISPATCH(DistancesFromProducts)(products, a_norms, b_norm, count, distances);
}

void Evaluate(const Radial& kernel, const double* squared_distances, std::ptrdiff_t count,
              double* values, double* slopes) {
  HWY_DYNAMIC_DISPATCH(EvaluateRadial)(kernel, squared_distances, count, values, slopes);
}

const char* InstructionSet() {
  const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  // The lowest bit is the best.
  return hwy::TargetName(usable & -usable);
}

void Decay(double* exponents, std::ptrdiff_t count) {
  HWY_DYNAMIC_DISPATCH(DecayInPlace)(exponents, count);
}

}  // namespace curvegp::simd
#endif
