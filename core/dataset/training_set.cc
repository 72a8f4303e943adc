#include "curvegp/core/dataset/training_set.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/repeats.h"
#include "curvegp/core/dataset/target_columns.h"
#include "curvegp/core/dataset/wild_rows.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status CheckNames(const Dataset& data, const TabulateOptions& options) {
  std::vector<std::string> columns = options.covariates;
  for (const Target& target : data.targets) columns.push_back(target.name);
  for (const std::vector<std::string>& names : {columns, options.curves}) {
    std::set<std::string> seen;
    for (const std::string& name : names) {
      if (seen.insert(absl::AsciiStrToLower(name)).second) continue;
      return InvalidArgument("\"{}\" is named twice among the targets, covariates or curves", name);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNoResponseIsRead(const Dataset& data, const TabulateOptions& options) {
  for (const Target& target : data.targets) {
    if (target.kind() != TargetKind::kCurve) continue;
    const auto same = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, target.name);
    };
    const auto has_it = [&](const Sample& s) {
      return std::ranges::any_of(s.curves, same, &Curve::name);
    };
    if (options.curves.empty() ? std::ranges::any_of(data.samples, has_it)
                               : std::ranges::any_of(options.curves, same)) {
      return InvalidArgument("curve \"{}\" is a target, so it cannot be an input too", target.name);
    }
  }
  return absl::OkStatus();
}

size_t KnownCount(const Target& target, const RowList& sources) {
  return std::ranges::count_if(sources, [&](Index source) { return target.Known(source); });
}

absl::Status CheckShape(const Dataset& data) {
  if (data.targets.empty()) return InvalidArgument("there is no target to train on");
  for (const Target& target : data.targets) {
    if (target.size() != data.samples.size()) {
      return InvalidArgument("target \"{}\" has {} values for {} samples", target.name,
                             target.size(), data.samples.size());
    }
    if (target.classes.empty() != data.targets.front().classes.empty()) {
      return InvalidArgument("a classifier predicts only classes. Train the other targets apart.");
    }
    const size_t known = KnownCount(target, AllRows(std::ssize(data.samples)));
    if (known < kMinTrainingSamples || known > kMaxTrainingSamples) {
      return InvalidArgument(
          "target \"{}\" has a value for {} samples, but training takes {} to {}", target.name,
          known, kMinTrainingSamples, kMaxTrainingSamples);
    }
  }
  if (!data.groups.empty() && data.groups.size() != data.samples.size()) {
    return InvalidArgument("there are {} group labels for {} samples", data.groups.size(),
                           data.samples.size());
  }
  return absl::OkStatus();
}

// The samples that have a target and some points. If too few have points, all are kept, so that
// reading them names what is wrong.
RowList UsableRows(const Dataset& data, const TabulateOptions& options,
                   std::vector<std::string>& notes) {
  RowList known = AllRows(std::ssize(data.samples));
  std::erase_if(known, [&](Index i) {
    return std::ranges::none_of(data.targets,
                                [&](const Target& target) { return target.Known(i); });
  });
  const auto blank = [&](Index i) { return !HasPoints(data.samples[i], options.curves); };
  RowList measured = known;
  const size_t blanks = std::erase_if(measured, blank);
  const auto enough = [&](const Target& target) {
    return KnownCount(target, measured) >= kMinTrainingSamples;
  };
  if (blanks == 0 || !std::ranges::all_of(data.targets, enough)) return known;
  notes.push_back(fmt::format("{} rows have no curve and are left out, the first with id {}",
                              blanks, data.samples[*std::ranges::find_if(known, blank)].id));
  return measured;
}

void NotePartial(const CurveFit& fit, std::vector<std::string>& notes) {
  const size_t partial = fit.partial.size() - std::ranges::count(fit.partial, nullptr);
  if (fit.distribution.smooths) {
    notes.emplace_back("the curves are sparse, so the model learns from smooth estimates of them");
  } else if (partial > 0) {
    notes.push_back(fmt::format("{} of {} rows lack some points, which are inferred from the rest",
                                partial, fit.partial.size()));
  }
}

Groups LabelledGroups(const Dataset& data, const RowList& sources) {
  std::map<std::string, Index> first_with;
  std::vector<Index> labels;
  for (const Index source : sources) {
    const std::string& label = data.groups[source];
    labels.push_back(label.empty() ? source : first_with.try_emplace(label, source).first->second);
  }
  return GroupByLabel(labels);
}

// A row that repeats an earlier one exactly, curve and value alike, carries no information, and
// would tell the fit that there is no noise.
void DropExactCopies(const Matrix& inputs, TrainingSet::Column& column) {
  const auto input = [&](Index i) { return inputs.col(column.rows[i]); };
  std::map<std::pair<double, double>, Index> first_with;
  RowList kept;
  for (Index i = 0; i < column.values.size(); ++i) {
    const auto [first, fresh] =
        first_with.try_emplace({column.values[i], input(i).squaredNorm()}, i);
    if (fresh || input(i) != input(first->second)) kept.push_back(i);
  }
  if (kept.size() == column.rows.size()) return;

  RowList rows;
  for (const Index i : kept) rows.push_back(column.rows[i]);
  column.rows = std::move(rows);
  column.values = column.values(kept).eval();
  if (column.transformed.size() > 0) column.transformed = column.transformed(kept).eval();
  if (!column.responses) return;
  column.responses->measured = column.responses->measured(Eigen::indexing::all, kept).eval();
  column.responses->completed = column.responses->completed(Eigen::indexing::all, kept).eval();
}

absl::StatusOr<TrainingSet> TabulateRows(const Dataset& data, RowList sources,
                                         const TabulateOptions& options,
                                         std::vector<std::string>& notes) {
  std::vector<const Sample*> samples;
  std::vector<std::string> ids;
  for (const Index source : sources) {
    samples.push_back(&data.samples[source]);
    ids.push_back(data.samples[source].id);
  }

  Groups given = data.groups.empty() ? Groups() : LabelledGroups(data, sources);
  CURVEGP_ASSIGN_OR_RETURN(Layout layout, ChooseLayout(samples, options.curves, options.covariates,
                                                       options.ranges, notes));
  if (const size_t inputs = layout.axes().size() + layout.covariates().size();
      inputs > kMaxInputs) {
    return InvalidArgument("a model takes up to {} curves and covariates, not {}", kMaxInputs,
                           inputs);
  }
  CURVEGP_ASSIGN_OR_RETURN(CurveTable curves, ReadCurves(layout, samples, GroupLabels(given)));
  if (SpreadOfRows(curves.inputs).stddev.isZero(0))
    return InvalidArgument("the curves are all the same");
  NotePartial(curves.fit, notes);
  TrainingSet set{std::move(layout), std::move(curves.inputs), std::move(ids), std::move(sources)};
  set.curves = std::move(curves.fit);
  for (const Target& target : data.targets) {
    CURVEGP_ASSIGN_OR_RETURN(set.targets.emplace_back(), ReadTarget(target, set, options, notes));
    if (const size_t missing =
            data.samples.size() - KnownCount(target, AllRows(std::ssize(data.samples)))) {
      notes.push_back(fmt::format("{} of {} rows have no \"{}\" and are left out", missing,
                                  data.samples.size(), target.name));
    }
  }

  const bool labelled = !data.groups.empty();
  set.groups = labelled ? std::move(given) : WithoutWholeClasses(FindRepeats(set), set);
  if (set.groups.size() < 2) {
    return InvalidArgument("all rows are in one group, so none can be held out to check the fit");
  }
  if (!labelled && set.groups.size() < set.ids.size()) {
    notes.push_back(fmt::format(
        "some rows look like repeats of others, so the {} rows are validated as {} groups",
        set.ids.size(), set.groups.size()));
  }
  for (TrainingSet::Column& column : set.targets) DropExactCopies(set.inputs, column);
  return set;
}

}  // namespace

bool HasPoints(const Sample& sample, const std::vector<std::string>& curves) {
  return std::ranges::any_of(sample.curves, [&](const Curve& curve) {
    const auto same = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, curve.name);
    };
    return !curve.values.empty() && (curves.empty() || std::ranges::any_of(curves, same));
  });
}

absl::StatusOr<TrainingSet> Tabulate(const Dataset& data, const TabulateOptions& options,
                                     std::vector<std::string>& notes) {
  CURVEGP_RETURN_IF_ERROR(CheckNames(data, options));
  CURVEGP_RETURN_IF_ERROR(CheckShape(data));
  CURVEGP_RETURN_IF_ERROR(CheckNoResponseIsRead(data, options));
  RowList sources = UsableRows(data, options, notes);
  {
    std::vector<std::string> with_all;
    CURVEGP_ASSIGN_OR_RETURN(TrainingSet set, TabulateRows(data, sources, options, with_all));
    RowList tame = TameRows(set, notes);
    if (tame.size() == sources.size()) {
      notes.insert(notes.end(), with_all.begin(), with_all.end());
      return set;
    }
    for (Index& row : tame) row = sources[row];
    sources = std::move(tame);
  }
  // The wild rows have had a say in the distribution and the groups, so all is read again.
  return TabulateRows(data, sources, options, notes);
}

}  // namespace curvegp
