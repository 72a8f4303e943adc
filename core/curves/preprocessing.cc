#include "curvegp/core/curves/preprocessing.h"

#include <cmath>
#include <numeric>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

using Kind = PreprocessingStep::Kind;

constexpr int kDefaultWindow = 11;
constexpr int kMaxWindow = 1001;
constexpr size_t kMaxSteps = 7;
// In robust standard deviations.
constexpr double kClipReach = 5;
// Sound spectra and sweeps with a heavy tail reach 20 to 40.
constexpr double kSpikeReach = 50;

constexpr std::pair<std::string_view, PreprocessingStep> kSteps[] = {
    {"clip", {Kind::kClip}},
    {"snv", {Kind::kSnv}},
    {"d0", {Kind::kFilter, 0, kDefaultWindow}},
    {"d1", {Kind::kFilter, 1, kDefaultWindow}},
    {"d2", {Kind::kFilter, 2, kDefaultWindow}},
    {"shift", {Kind::kShift}},
    {"center", {Kind::kCenter}},
    {"scale", {Kind::kScale}},
};

absl::StatusOr<PreprocessingStep> ParseStep(const std::string& text) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits(':', 1));
  for (auto [name, step] : kSteps) {
    if (name != parts.first) continue;
    if (parts.second.empty()) return step;
    if (step.kind != Kind::kFilter || !absl::SimpleAtoi(parts.second, &step.window) ||
        step.window < 3 || step.window > kMaxWindow || step.window % 2 == 0) {
      return InvalidArgument("only d0, d1 and d2 take a window, an odd number from 3 to {}",
                             kMaxWindow);
    }
    return step;
  }
  return InvalidArgument(
      "\"{:.20}\" is not one of raw, clip, snv, d0, d1, d2, shift, center, scale", text);
}

absl::StatusOr<Preprocessing> ParseSteps(const std::string& text) {
  Preprocessing steps;
  for (const absl::string_view part : absl::StrSplit(text, absl::ByAnyChar("+,"))) {
    const std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(part));
    if (word == "raw" || word == "none") continue;
    if (Centers(steps)) return InvalidArgument("center or scale must be the last step");
    if (steps.size() == kMaxSteps) return InvalidArgument("it has more than {} steps", kMaxSteps);
    CURVEGP_ASSIGN_OR_RETURN(steps.emplace_back(), ParseStep(word));
    if (steps.size() > 1 && steps.back().kind == Kind::kClip) {
      return InvalidArgument("clip must be the first step");
    }
  }
  return steps;
}

void StandardNormalVariate(Eigen::Ref<Vector> curve) {
  const double size = static_cast<double>(curve.size());
  // Eigen's own sum rounds differently with the column's alignment, and so with the batch.
  curve.array() -= std::reduce(curve.begin(), curve.end()) / size;
  const double stddev = std::sqrt(curve.squaredNorm() / (size - 1));
  if (stddev > 0) curve *= 1 / stddev;
}

// Each row's median, less and plus `reach`. A row that is mostly one value has no scale by which to
// call the others wild, and no limits.
std::pair<Vector, Vector> Limits(const MatrixView& values, double reach) {
  constexpr double kStddevsBetweenQuartiles = 1.35;
  constexpr double kNoLimit = 1e300;
  Vector low(values.rows());
  Vector high(values.rows());
  for (Index k = 0; k < values.rows(); ++k) {
    const Vector row = values.row(k);
    const double stddev = (Quantile(row, 0.75) - Quantile(row, 0.25)) / kStddevsBetweenQuartiles;
    const double half_width = stddev > 0 ? reach * stddev : kNoLimit;
    const double median = Quantile(row, 0.5);
    low[k] = median - half_width;
    high[k] = median + half_width;
  }
  return {std::move(low), std::move(high)};
}

}  // namespace

absl::StatusOr<Preprocessing> ParsePreprocessing(std::string_view text) {
  absl::StatusOr<Preprocessing> steps = ParseSteps(std::string(text));
  if (!steps.ok()) return Within(fmt::format("preprocessing \"{:.80}\"", text), steps.status());
  return steps;
}

std::string ToString(const Preprocessing& steps) {
  std::string text;
  for (const PreprocessingStep& step : steps) {
    if (!text.empty()) text += '+';
    for (const auto& [name, known] : kSteps) {
      if (known.kind != step.kind || known.derivative != step.derivative) continue;
      text += known == step ? std::string(name) : fmt::format("{}:{}", name, step.window);
    }
  }
  return text.empty() ? "raw" : text;
}

bool Clips(const Preprocessing& steps) {
  return !steps.empty() && steps.front().kind == Kind::kClip;
}

bool Centers(const Preprocessing& steps) {
  return !steps.empty() &&
         (steps.back().kind == Kind::kCenter || steps.back().kind == Kind::kScale);
}

bool HasSpikes(const Layout& layout, const Matrix& inputs) {
  const auto curves = inputs.topRows(layout.points());
  const auto [low, high] = Limits(curves, kSpikeReach);
  return (curves.rowwise().minCoeff() - low).minCoeff() < 0 ||
         (curves.rowwise().maxCoeff() - high).maxCoeff() > 0;
}

Preprocessor Preprocessor::Fit(const Layout& layout, const Preprocessing& steps,
                               const Matrix& inputs) {
  Preprocessor preprocessor(layout, steps, {});
  Learned& learned = preprocessor.learned_;
  if (Clips(steps)) {
    std::tie(learned.low, learned.high) = Limits(inputs.topRows(layout.points()), kClipReach);
  }
  if (!Centers(steps)) return preprocessor;
  const Spread spread = SpreadOfRows(preprocessor.Apply(inputs).topRows(layout.points()));
  learned.center = spread.mean;
  learned.factor =
      steps.back().kind == Kind::kScale ? spread.InverseStddev() : Vector::Ones(layout.points());
  return preprocessor;
}

Preprocessor::Preprocessor(const Layout& layout, Preprocessing steps, Learned learned)
    : steps_(std::move(steps)), learned_(std::move(learned)) {
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Axis& axis = layout.axes()[c];
    CurvePlan& plan = plans_.emplace_back();
    plan.rows = layout.curve_rows(c);
    plan.shifts = IsRealPart(axis.name()) || !IsImpedance(axis.name());
    for (const PreprocessingStep& step : steps_) {
      if (step.kind == Kind::kFilter) plan.filters.emplace_back(axis, step.derivative, step.window);
    }
  }
}

Matrix Preprocessor::Apply(Matrix inputs) const {
  for (auto column : inputs.colwise()) {
    auto clipped = column.head(learned_.low.size());
    clipped = clipped.cwiseMax(learned_.low).cwiseMin(learned_.high);
    for (const CurvePlan& plan : plans_) ApplyToCurve(plan, Rows(column, plan.rows));
    auto centered = column.head(learned_.center.size());
    centered = (centered - learned_.center).cwiseProduct(learned_.factor);
  }
  return inputs;
}

void Preprocessor::ApplyToCurve(const CurvePlan& plan, Eigen::Ref<Vector> curve) const {
  auto filter = plan.filters.begin();
  for (const PreprocessingStep& step : steps_) {
    if (step.kind == Kind::kSnv) StandardNormalVariate(curve);
    if (step.kind == Kind::kFilter) curve = (filter++)->Apply(curve);
    if (step.kind == Kind::kShift && plan.shifts) curve.array() -= curve.minCoeff();
  }
}

}  // namespace curvegp
