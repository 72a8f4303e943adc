#include "curvegp/core/arc/laplace_sums.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curvegp/core/arc/laplace_sums.cc"
#include "hwy/foreach_target.h"

#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace curvegp::arc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;
using Pack = hn::Vec<Tag>;

void HermiteRecurrence(const HermiteTable& table, std::span<const HermiteTerm> terms, int first,
                       double* sums) {
  const Tag tag;
  double* column = table.values + first * kLaplaceNodes;
  for (const HermiteTerm& term : terms) {
    Pack sum = hn::Zero(tag);
    for (size_t j = 0; j < kLaplaceNodes; j += hn::Lanes(tag)) {
      const auto product = [&](double weight, const double* by_axis, int other) HWY_ATTR {
        return hn::Mul(
            hn::Mul(hn::Set(tag, weight), hn::LoadU(tag, by_axis + term.axis * kLaplaceNodes + j)),
            hn::LoadU(tag, table.values + other * kLaplaceNodes + j));
      };
      const Pack value =
          hn::Add(product(term.parent_weight, table.tilted_mean, term.parent),
                  product(term.grandparent_weight, table.excess_variance, term.grandparent));
      hn::StoreU(value, tag, column + j);
      sum = hn::Add(sum, value);
    }
    *sums++ = hn::GetLane(hn::SumOfLanes(tag, sum));
    column += kLaplaceNodes;
  }
}

HWY_INLINE Pack Evaluate(double constant, const Bilinear& form, double u, Pack v) {
  return hn::MulAdd(hn::Set(Tag(), form.by_v + form.by_uv * u), v,
                    hn::Set(Tag(), constant + form.by_u * u));
}

double SumOverGrid(const LaplaceGrid& grid) {
  // The transform falls as either rate grows, so past this exponent the rest adds nothing.
  constexpr double kNegligible = 40;
  const Tag tag;
  Pack sum = hn::Zero(tag);
  for (int i = 0; i < kLaplaceNodes && grid.left_offset * grid.rates[i] < kNegligible; ++i) {
    const double u = grid.rates[i];
    for (size_t j = 0; j < kLaplaceNodes && grid.right_offset * grid.rates[j] < kNegligible;
         j += hn::Lanes(tag)) {
      const Pack v = hn::LoadU(tag, grid.rates + j);
      Pack exponent = Evaluate(0, {grid.left_offset, grid.right_offset, 0}, u, v);
      Pack product = hn::Set(tag, 1);
      for (const LaplaceAxis& axis : grid.axes) {
        const Pack inverse = hn::Div(hn::Set(tag, 1), Evaluate(1, axis.denominator, u, v));
        exponent = hn::MulAdd(Evaluate(0, axis.numerator, u, v), inverse, exponent);
        product = hn::Mul(product, inverse);
      }
      const Pack decay = hn::Exp(tag, hn::Neg(hn::Min(exponent, hn::Set(tag, 2 * kNegligible))));
      const Pack weight = hn::Mul(hn::Set(tag, grid.weights[i]), hn::LoadU(tag, grid.weights + j));
      sum = hn::MulAdd(hn::Mul(weight, hn::Sqrt(product)), decay, sum);
    }
  }
  return hn::GetLane(hn::SumOfLanes(tag, sum));
}

}  // namespace curvegp::arc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace curvegp::arc {

HWY_EXPORT(HermiteRecurrence);
HWY_EXPORT(SumOverGrid);

void ExtendHermite(const HermiteTable& table, std::span<const HermiteTerm> terms, int first,
                   double* sums) {
  HWY_DYNAMIC_DISPATCH(HermiteRecurrence)(table, terms, first, sums);
}

double JointLaplace(const LaplaceGrid& grid) { return HWY_DYNAMIC_DISPATCH(SumOverGrid)(grid); }

}  // namespace curvegp::arc
#endif
