#include "curvegp/core/models/assessment.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "curvegp/core/curves/completion.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

Beliefs MixGuesses(const TargetModel& target, const Beliefs& guesses) {
  const std::vector<double> weights(guesses.mean.cols(),
                                    1 / static_cast<double>(guesses.mean.cols()));
  Beliefs mixed = guesses.Mixed(0, weights);
  if (target.readout()) {
    // Calibration may have found the members too cautious. That says nothing of what was not
    // measured, so it must not narrow this part.
    constexpr double kGaussianHalfWidth = 1.96;
    const double narrowing = std::max(1.0, kGaussianHalfWidth / target.HalfWidth(kDefaultLevel));
    mixed.variance += (narrowing * narrowing - 1) * Disagreement(guesses.mean);
  }
  return mixed;
}

// An input without a name would take any lone curve for itself.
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

absl::StatusOr<bool> ReadAsItIs(const ModelParts& parts, const Sample& sample,
                                Eigen::Ref<Vector> column) {
  CURVEGP_RETURN_IF_ERROR(CheckNotOnlyAResponse(parts.info, sample));
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, parts.layout.Read(sample, column));
  return complete && !parts.distribution.smooths;
}

absl::StatusOr<Assessment> Assess(const ModelParts& parts, const Sample& sample) {
  const Layout& layout = parts.layout;
  Matrix inputs(layout.size(), 1);
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, ReadAsItIs(parts, sample, inputs.col(0)));
  if (complete) {
    Assessment assessment{parts.novelty.Judge(layout, parts.distribution, inputs).front()};
    for (const TargetModel& target : parts.targets) {
      assessment.beliefs.push_back(target.Predict(layout, inputs));
    }
    return assessment;
  }

  CURVEGP_ASSIGN_OR_RETURN(Readings readings, layout.ReadingsOf(sample));
  const Completion completion(parts.distribution, layout, std::move(readings));
  inputs.topRows(layout.points()) = completion.Mean();
  Assessment assessment{
      parts.novelty.Judge(layout, parts.distribution, inputs, completion.Misfit()).front()};
  const Matrix guesses =
      WithCovariates(completion.Guesses(), Rows(inputs, layout.covariate_rows()).col(0));
  if (!guesses.allFinite()) return TooFarToAnswer();
  for (const TargetModel& target : parts.targets) {
    assessment.beliefs.push_back(MixGuesses(target, target.Predict(layout, guesses)));
  }
  return assessment;
}

absl::Status TooFarToAnswer() {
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

Vector Disagreement(const Matrix& means) {
  return (means.colwise() - means.rowwise().mean()).cwiseAbs2().rowwise().mean();
}

}  // namespace curvegp
