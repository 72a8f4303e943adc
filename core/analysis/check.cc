#include "curvegp/core/analysis/check.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_replace.h"
#include "curvegp/core/curves/sweep.h"
#include "curvegp/core/dataset/repeats.h"
#include "curvegp/core/dataset/wild_rows.h"
#include "curvegp/core/models/verdict/novelty.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// On the sample's own frequencies. No value if it is not an impedance sweep, or too short a one.
std::optional<std::string> PhysicalFault(const Sample& given, const CheckOptions& options) {
  const std::optional<Sweep> sweep = SweepOf(given);
  if (!sweep) return std::nullopt;
  const Sample sample{.curves = {sweep->real, sweep->imaginary}};
  const Sample* const alone[] = {&sample};
  std::vector<std::string> ignored;
  const absl::StatusOr<Layout> layout =
      ChooseLayout(alone, options.curves, {}, options.ranges, ignored);
  if (!layout.ok()) return std::nullopt;
  Vector input(layout->size());
  if (!layout->Read(sample, input).value_or(false)) return std::nullopt;
  const std::optional<SweepCheck> check = SweepCheck::Strict(*layout, input);
  return check ? std::optional(check->Fault(*layout, input)) : std::nullopt;
}

absl::StatusOr<std::vector<Novelty>> Compare(std::span<const Sample* const> samples,
                                             const CheckOptions& options,
                                             std::vector<std::string>& notes) {
  if (samples.empty()) return InvalidArgument("none has a measured point");
  CURVEGP_ASSIGN_OR_RETURN(Layout layout,
                           ChooseLayout(samples, options.curves, {}, options.ranges, notes));
  if (samples.size() < kFewestSamplesToCompare) {
    return InvalidArgument("that takes {} or more, not {}", kFewestSamplesToCompare,
                           samples.size());
  }
  CURVEGP_ASSIGN_OR_RETURN(CurveTable curves, ReadCurves(layout, samples, {}));
  TrainingSet set{.layout = std::move(layout),
                  .inputs = std::move(curves.inputs),
                  .ids = std::vector<std::string>(samples.size()),
                  .curves = std::move(curves.fit)};
  set.groups = FindRepeats(set);
  std::vector<std::string> ignored;
  const RowList tame = TameRows(set, ignored);
  if (RestrictGroups(set.groups, tame).size() < 2) return InvalidArgument("they are all alike");
  RowScores unused;
  return JudgeRows(NoveltyDetector::Fit(set, tame, unused), set);
}

}  // namespace

absl::StatusOr<Checked> CheckCurves(std::span<const Sample> samples, const CheckOptions& options) {
  std::vector<std::optional<std::string>> physical(samples.size());
  tbb::parallel_for(size_t{0}, samples.size(),
                    [&](size_t i) { physical[i] = PhysicalFault(samples[i], options); });
  Checked checked;
  std::vector<const Sample*> measured;
  for (size_t i = 0; i < samples.size(); ++i) {
    const bool blank = !HasPoints(samples[i]);
    checked.faults.push_back(blank ? "it has no measured point" : physical[i].value_or(""));
    if (!blank) measured.push_back(&samples[i]);
  }

  const absl::StatusOr<std::vector<Novelty>> novelties = Compare(measured, options, checked.notes);
  if (!novelties.ok()) {
    const absl::Status failure =
        Within("the samples cannot be compared with each other", novelties.status());
    if (std::ranges::none_of(physical, &std::optional<std::string>::has_value)) {
      return InvalidArgument("{}. Physics can test only impedance at six frequencies or more.",
                             Message(failure));
    }
    checked.notes.push_back(fmt::format("only physics was checked, as {}", Message(failure)));
    return checked;
  }
  for (size_t k = 0; k < measured.size(); ++k) {
    std::string& fault = checked.faults[measured[k] - samples.data()];
    if (fault.empty())
      fault = absl::StrReplaceAll((*novelties)[k].reason, {{"the training curves", "the others"}});
  }
  return checked;
}

}  // namespace curvegp
