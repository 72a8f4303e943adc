#include "curvegp/core/models/inference.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "curvegp/core/curves/completion.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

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

}  // namespace

absl::StatusOr<bool> ReadComplete(const ModelParts& parts, const Sample& sample,
                                  Eigen::Ref<Vector> column) {
  CURVEGP_RETURN_IF_ERROR(CheckNotOnlyAResponse(parts.info, sample));
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, parts.layout.Read(sample, column));
  return complete && !parts.distribution.smooths;
}

absl::StatusOr<Inference> Infer(const ModelParts& parts, const Sample& sample) {
  const Layout& layout = parts.layout;
  Matrix inputs(layout.size(), 1);
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, ReadComplete(parts, sample, inputs.col(0)));
  if (complete) {
    Inference inference{parts.novelty.Judge(layout, parts.distribution, inputs).front()};
    for (const TargetModel& target : parts.targets) {
      inference.latents.push_back(target.Predict(layout, inputs));
    }
    return inference;
  }

  CURVEGP_ASSIGN_OR_RETURN(Readings readings, layout.ReadingsOf(sample));
  const Completion completion(parts.distribution, layout, std::move(readings));
  inputs.topRows(layout.points()) = completion.Mean();
  Inference inference{
      parts.novelty.Judge(layout, parts.distribution, inputs, completion.SmoothingResidual())
          .front()};
  const Matrix imputations =
      WithCovariates(completion.Imputations(), Rows(inputs, layout.covariate_rows()).col(0));
  if (!imputations.allFinite()) return OverflowError();
  for (const TargetModel& target : parts.targets) {
    inference.latents.push_back(MixImputations(target, target.Predict(layout, imputations)));
  }
  return inference;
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
