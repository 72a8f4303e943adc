#include "curvegp/core/models/inference.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "curvegp/core/curves/completion.h"
#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// A partial sample is flagged if its answer could still move by this share of the variance that it
// has when nothing is measured.
constexpr double kMostBlindShare = 0.4;

LatentMoments MixImputations(const TargetModel& target, const LatentMoments& imputations) {
  const std::vector<double> weights(imputations.mean.cols(),
                                    1 / static_cast<double>(imputations.mean.cols()));
  LatentMoments mixed = imputations.Mixed(0, weights);
  if (target.output()) {
    // Calibration may narrow the intervals, if the members overstated their variance. That says
    // nothing about unmeasured points, so the variance between imputations is inflated to cancel
    // it.
    constexpr double kGaussianHalfWidth = 1.96;
    const double narrowing = std::max(1.0, kGaussianHalfWidth / target.HalfWidth(kDefaultLevel));
    mixed.variance += (narrowing * narrowing - 1) * RowVariances(imputations.mean);
  }
  return mixed;
}

// Refuses a sample whose only curve is one that the model predicts. An unnamed input curve matches
// any lone curve, so the response would otherwise be read as the input.
absl::Status CheckNotOnlyAResponse(const ModelInfo& info, const Sample& sample) {
  for (const TargetInfo& target : info.targets) {
    if (target.kind == TargetKind::kCurve && sample.curves.size() == 1 &&
        absl::EqualsIgnoreCase(sample.curves.front().name, target.name)) {
      return InvalidArgument("its only curve is \"{}\", which the model predicts", target.name);
    }
  }
  return absl::OkStatus();
}

// Whether a number's whole interval lies beyond a bound, and so would be reported as one point.
bool BeyondABound(const TargetModel& target, const LatentMoments& latents, Index sample) {
  const auto* number = std::get_if<NumberModel>(&target.kind);
  if (!number) return false;
  const double median = number->output.scale.ToTarget(latents.mean(0, sample));
  if (number->output.bounds.Clamp(median) == median) return false;
  const Estimate estimate =
      number->output.Summarize(number->MomentsAt(latents, sample), target.HalfWidth(kDefaultLevel));
  return estimate.lower == estimate.upper;
}

// Holds each sample's answers against what the training of their targets vouches for.
void JudgeAnswers(const ModelParts& parts, const Judged& samples, Inference& inference) {
  for (size_t t = 0; t < parts.targets.size(); ++t) {
    const TargetLimits& limits = parts.targets[t].limits;
    const TargetInfo& info = parts.info.targets[t];
    const LatentMoments& latents = inference.latents[t];
    if (info.kind == TargetKind::kClass) {
      std::vector<Index> likeliest(latents.mean.cols());
      for (Index j = 0; Index & label : likeliest) latents.mean.col(j++).maxCoeff(&label);
      JudgeMembership(samples, limits.class_views, likeliest, info.classes, inference.novelties);
      continue;
    }
    for (Index j = 0; Novelty & novelty : inference.novelties) {
      const bool below = latents.mean.col(j).mean() < (limits.low + limits.high) / 2;
      if (latents.mean.col(j).minCoeff() < limits.low ||
          latents.mean.col(j).maxCoeff() > limits.high ||
          BeyondABound(parts.targets[t], latents, j)) {
        Flag(novelty, fmt::format("the answer for \"{}\" lies well {} its reference values, so it "
                                  "is an extrapolation",
                                  info.name, below ? "below" : "above"));
      } else if (!novelty.outlier && !samples.incomplete &&
                 latents.variance(0, j) > limits.variance) {
        Flag(novelty, fmt::format("no training sample is like it in what decides \"{}\", so the "
                                  "answer is an extrapolation",
                                  info.name));
      }
      ++j;
    }
  }
}

absl::StatusOr<Inference> InferPartial(const ModelParts& parts, const Sample& sample,
                                       Matrix inputs) {
  const Layout& layout = parts.layout;
  CURVEGP_ASSIGN_OR_RETURN(Readings readings, layout.ReadingsOf(sample));
  const Completion completion(parts.distribution, layout, std::move(readings));
  inputs.topRows(layout.points()) = completion.Mean();
  const Matrix imputations =
      WithCovariates(completion.Imputations(), Rows(inputs, layout.covariate_rows()).col(0));
  if (!imputations.allFinite()) return OverflowError();

  const Incomplete incomplete(layout, completion);
  const Judged judged{layout, inputs, &incomplete};
  Inference inference{parts.novelty.Judge(judged)};
  const Index missing = incomplete.gaps.count();
  std::vector<std::string> unknown;
  for (size_t t = 0; t < parts.targets.size(); ++t) {
    const LatentMoments each = parts.targets[t].Predict(layout, imputations);
    inference.latents.push_back(MixImputations(parts.targets[t], each));
    // An identity test has one answer, which rests on the points that did not contradict it.
    if (parts.info.targets[t].classes.size() == 1
            ? 2 * missing > layout.points()
            : RowVariances(each.mean).sum() > kMostBlindShare * parts.blind_spreads[t]) {
      unknown.push_back(parts.info.targets[t].name);
    }
  }
  JudgeAnswers(parts, judged, inference);

  if (missing == 0) return inference;
  Novelty& novelty = inference.novelties.front();
  const std::string measured =
      fmt::format("{} of {} points were measured", layout.points() - missing, layout.points());
  if (unknown.empty()) {
    Remark(novelty, measured);
  } else {
    Flag(novelty,
         fmt::format("only {}, too few to tell \"{}\"", measured, fmt::join(unknown, "\" or \"")));
  }
  return inference;
}

}  // namespace

absl::StatusOr<bool> ReadComplete(const ModelParts& parts, const Sample& sample,
                                  Eigen::Ref<Vector> column) {
  CURVEGP_RETURN_IF_ERROR(CheckNotOnlyAResponse(parts.info, sample));
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, parts.layout.Read(sample, column));
  return complete && !parts.distribution.smooths;
}

Inference InferComplete(const ModelParts& parts, const Matrix& inputs) {
  const Judged judged{parts.layout, inputs};
  Inference inference{parts.novelty.Judge(judged)};
  for (const TargetModel& target : parts.targets) {
    inference.latents.push_back(target.Predict(parts.layout, inputs));
  }
  JudgeAnswers(parts, judged, inference);
  return inference;
}

absl::StatusOr<Inference> Infer(const ModelParts& parts, const Sample& sample) {
  Matrix inputs(parts.layout.size(), 1);
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, ReadComplete(parts, sample, inputs.col(0)));
  return complete ? InferComplete(parts, inputs) : InferPartial(parts, sample, std::move(inputs));
}

std::vector<double> BlindSpreads(const ModelParts& parts) {
  const Layout& layout = parts.layout;
  Matrix imputations = WithCovariates(Completion(parts.distribution, layout, {}).Imputations(),
                                      Vector::Zero(layout.covariate_rows().size));
  for (Index j = 0; j < imputations.cols(); ++j) {
    Rows(imputations, layout.covariate_rows()).col(j) =
        Rows(parts.examples, layout.covariate_rows()).col(j % parts.examples.cols());
  }
  std::vector<double> spreads;
  for (const TargetModel& target : parts.targets) {
    spreads.push_back(imputations.allFinite()
                          ? RowVariances(target.Predict(layout, imputations).mean).sum()
                          : HUGE_VAL);
  }
  return spreads;
}

absl::Status OverflowError() {
  return InvalidArgument(
      "the sample is so far from the training data that its prediction overflows. Check its "
      "units.");
}

Matrix WithCovariates(const Matrix& curves, const VectorView& covariates) {
  Matrix inputs(curves.rows() + covariates.size(), curves.cols());
  inputs.topRows(curves.rows()) = curves;
  inputs.bottomRows(covariates.size()).colwise() = covariates;
  return inputs;
}

Vector RowVariances(const Matrix& means) {
  return (means.colwise() - means.rowwise().mean()).cwiseAbs2().rowwise().mean();
}

}  // namespace curvegp
