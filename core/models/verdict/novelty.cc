#include "curvegp/core/models/verdict/novelty.h"

#include <algorithm>

#include "curvegp/core/models/verdict/diagnosis.h"
#include "fmt/format.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr Index kMostSweepsFitted = 2000;
// The limits of a class are tight. A sample that passes another's is flagged only if it exceeds
// those of the likeliest by this factor.
constexpr double kClearExcess = 1.5;
// Among many sound rows some exceed a limit, but hardly any by this factor.
constexpr double kBeyondChance = 2;

// Updates each sample's excess with its `statistics` in one more view.
void KeepWorst(const View& view, const Matrix& deviations, const Matrix& statistics,
               std::span<const Index> classes, std::span<Excess> excesses) {
  for (Index j = 0; j < statistics.cols(); ++j) {
    const Index compared = classes.empty() ? 0 : classes[j];
    Index statistic = 0;
    const double ratio =
        statistics.col(j).cwiseQuotient(view.limits.col(compared)).maxCoeff(&statistic);
    if (ratio > std::max(excesses[j].ratio, 1.0)) {
      excesses[j] = {&view, statistic, ratio, compared, deviations.col(j)};
    }
    excesses[j].ratio = std::max(excesses[j].ratio, ratio);
  }
}

void Examine(const Judged& samples, std::span<const View> views, std::span<const Index> classes,
             std::span<Excess> excesses) {
  for (const View& view : views) {
    Matrix deviations = view.Deviations(samples.inputs, classes);
    if (samples.incomplete) view.Bridge(samples.incomplete->gaps, deviations.col(0));
    KeepWorst(view, deviations, view.Statistics(deviations), classes, excesses);
  }
}

bool FitsSomeClass(const Judged& samples, Index sample, std::span<const View> views) {
  const Matrix input = samples.inputs.col(sample);
  return std::ranges::any_of(AllRows(views.front().centers.cols()), [&](const Index& c) {
    Excess excess;
    Examine({samples.layout, input, samples.incomplete}, views, {&c, 1}, {&excess, 1});
    return excess.view == nullptr;
  });
}

}  // namespace

Incomplete::Incomplete(const Layout& layout, const Completion& completion)
    : gaps(Gaps::Ones(layout.points())), smoothing_residual(completion.SmoothingResidual()) {
  for (const Reading& reading : completion.readings()) gaps[reading.row] = false;
}

NoveltyDetector NoveltyDetector::Fit(const TrainingSet& set, const RowList& rows,
                                     RowScores& scores) {
  std::optional<SweepCheck> sweeps =
      SweepCheck::Find(set.layout)
          ? SweepCheck::Fit(set.layout,
                            set.inputs(Eigen::indexing::all, Subsample(rows, kMostSweepsFitted)))
          : std::nullopt;
  RowList sound = rows;
  std::erase_if(sound, [&](Index row) {
    return sweeps && !sweeps->Fault(set.layout, set.inputs.col(row)).empty();
  });
  if (RestrictGroups(set.groups, sound).size() < 2) sound = rows;

  NoveltyDetector detector{.raw = FitRawView(set, sound, scores), .sweeps = std::move(sweeps)};
  if (set.targets.empty() || set.targets.front().classes.empty()) {
    detector.shapes = FitShapeViews(set, sound, scores);
  }
  const Vector low = Rows(set.inputs, set.layout.covariate_rows()).rowwise().minCoeff();
  const Vector high = Rows(set.inputs, set.layout.covariate_rows()).rowwise().maxCoeff();
  detector.covariate_low = low - (high - low) / 2;
  detector.covariate_high = high + (high - low) / 2;
  return detector;
}

std::vector<Novelty> NoveltyDetector::Judge(const Judged& samples) const {
  const auto& [layout, inputs, incomplete] = samples;
  const Matrix deviations = raw.Deviations(inputs);
  Matrix statistics = raw.Statistics(deviations);
  if (incomplete) {
    for (const Index q : {View::kQ, View::kLeadingQ})
      statistics(q, 0) += incomplete->smoothing_residual;
  }
  std::vector<Excess> excesses(inputs.cols());
  KeepWorst(raw, deviations, statistics, {}, excesses);
  Examine(samples, shapes, {}, excesses);

  std::vector<Novelty> novelties(inputs.cols());
  for (Index j = 0; j < inputs.cols(); ++j) {
    Novelty& novelty = novelties[j];
    novelty.t2 = statistics(View::kT2, j);
    novelty.q = statistics(View::kQ, j);
    novelty.score = excesses[j].ratio;
    // Physics names a cause more surely than the statistics can.
    std::string fault = sweeps ? sweeps->Fault(layout, inputs.col(j)) : "";
    if (fault.empty() && excesses[j].view) {
      fault = Diagnose(layout, excesses[j], inputs.col(j), raw.centers.col(0));
    }
    if (!fault.empty()) Flag(novelty, fault);
    for (Index i = 0; i < covariate_low.size(); ++i) {
      const double value = inputs(layout.points() + i, j);
      if (covariate_low[i] <= value && value <= covariate_high[i]) continue;
      Flag(novelty, fmt::format("covariate \"{}\" is {:g}, far outside its training range",
                                layout.covariates()[i], value));
    }
  }
  return novelties;
}

void JudgeMembership(const Judged& samples, std::span<const View> views,
                     std::span<const Index> classes, std::span<const std::string> labels,
                     std::span<Novelty> novelties) {
  std::vector<Excess> excesses(novelties.size());
  Examine(samples, views, classes, excesses);
  for (Index j = 0; j < std::ssize(novelties); ++j) {
    novelties[j].score = std::max(novelties[j].score, excesses[j].ratio);
    if (!excesses[j].view || (excesses[j].ratio < kClearExcess && FitsSomeClass(samples, j, views)))
      continue;
    const bool explained = novelties[j].outlier;
    Flag(novelties[j],
         fmt::format("none of these: it is outside the limits of \"{}\"{}", labels[classes[j]],
                     labels.size() > 1 ? ", the likeliest class" : ""));
    if (explained) continue;
    Remark(novelties[j], Diagnose(samples.layout, excesses[j], samples.inputs.col(j),
                                  views.front().centers.col(classes[j])));
  }
}

std::vector<Novelty> JudgeRows(NoveltyDetector detector, const TrainingSet& set) {
  detector.raw.limits *= kBeyondChance;
  for (View& view : detector.shapes) view.limits *= kBeyondChance;
  std::vector<Novelty> novelties(set.inputs.cols());
  tbb::parallel_for(Index{0}, set.inputs.cols(), [&](Index row) {
    std::optional<Incomplete> incomplete;
    if (set.curves.partial[row])
      incomplete.emplace(set.layout, set.curves.CompletionOf(set.layout, row));
    novelties[row] =
        detector.Judge({set.layout, set.inputs.col(row), incomplete ? &*incomplete : nullptr})
            .front();
  });
  return novelties;
}

void Remark(Novelty& novelty, std::string_view clause) {
  novelty.reason.append(novelty.reason.empty() ? "" : "; ").append(clause);
}

void Flag(Novelty& novelty, std::string_view clause) {
  Remark(novelty, clause);
  novelty.outlier = true;
}

}  // namespace curvegp
