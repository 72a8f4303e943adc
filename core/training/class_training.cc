#include <algorithm>
#include <cmath>
#include <utility>

#include "curvegp/core/gp/probit.h"
#include "curvegp/core/models/verdict/view_fit.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/class_tree.h"
#include "curvegp/core/training/held_out_error.h"
#include "curvegp/core/training/pooling.h"
#include "curvegp/core/training/probit_likelihood.h"
#include "curvegp/core/training/target_training.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// EP conditions a finalist several times where regression does so once.
constexpr Index kClassFinalists = 3;
constexpr size_t kMostClassesNamed = 6;
// A class with fewer independent samples than this gets a note.
constexpr size_t kRareClass = 5;

std::string Listed(std::vector<std::string> names) {
  if (names.size() > kMostClassesNamed) {
    names[kMostClassesNamed - 1] = fmt::format("{} more", names.size() - kMostClassesNamed + 1);
    names.resize(kMostClassesNamed);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string NameOfSplit(const std::vector<int>& sides, const std::vector<std::string>& classes) {
  if (classes.size() == 1) return classes.front() + " alone";
  std::vector<std::string> first;
  std::vector<std::string> second;
  for (size_t c = 0; c < sides.size(); ++c) {
    if (sides[c] != 0) (sides[c] > 0 ? first : second).push_back(classes[c]);
  }
  return fmt::format("{} against {}", Listed(first), Listed(second));
}

void NoteRareClasses(const Task& all, const Groups& by_class, const TargetInfo& info,
                     const TrainContext& context) {
  std::vector<std::string> rare;
  for (size_t c = 0; c < by_class.size(); ++c) {
    const size_t groups = RestrictGroups(all.groups, by_class[c]).size();
    if (groups < kRareClass) {
      rare.push_back(fmt::format("\"{:.60}\" ({})", info.classes[c], groups));
    }
  }
  if (rare.empty()) return;
  context.notes().push_back(fmt::format(
      "\"{}\" has classes with under {} independent samples, which may seldom be predicted: {}. "
      "Check their spelling.",
      info.name, kRareClass, Listed(rare)));
}

struct TrainedSplit {
  BinaryClassifier classifier;
  // Out of fold, for every row of the target.
  Vector margins;
  std::vector<CandidateInfo> candidates = {};
  std::vector<Recipe> ranking = {};
};

// The root mean square of the probability that is given to the wrong side.
double ProbabilityRmse(const Task& task, const Vector& margins, const PlattScaling& platt) {
  const Vector wrong = margins.binaryExpr(
      task.targets, [&](double margin, double side) { return platt.Probability(margin, -side); });
  return std::sqrt(wrong.cwiseAbs2().mean());
}

// The targets of `all` are classes.
absl::StatusOr<TrainedSplit> TrainSplit(const Task& all, const std::vector<int>& sides,
                                        const SearchSpace& space, Index finalists,
                                        const TrainContext& context) {
  const auto side_of = [&](double target) { return sides[static_cast<size_t>(target)]; };
  const RowList own = RowsWhere(all.size(), [&](Index i) { return side_of(all.targets[i]) != 0; });
  Task task = all.Subset(own);
  for (double& target : task.targets) target = side_of(target);

  TrainedSplit split{{sides}, Vector::Zero(all.size())};
  const bool alike = (task.inputs.colwise() - task.inputs.col(0)).isZero(0);
  if (own.size() < kMinTrainingSamples || alike) {
    // There is nothing to learn but the log odds of the sides.
    split.classifier.platt.offset = 2 * std::atanh(task.targets.mean());
    return split;
  }
  const SearchBudget budget(task.size(), context.options().solver);
  CURVEGP_ASSIGN_OR_RETURN(Ensemble ensemble,
                           FitEnsemble(std::move(task), ProbitLikelihood(), space,
                                       budget.WithFinalists(finalists), context));
  const ProbitLikelihood::Calibrated fit = ProbitLikelihood::Calibrate(ensemble);
  split.classifier = {sides, ensemble.TakeMembers(), fit.platt};
  split.candidates = ensemble.Describe([&](const OutOfFold& predicted) {
    return ProbabilityRmse(ensemble.task, Margins(predicted, 0), fit.platt);
  });
  split.ranking = ensemble.Ranking();

  // The classifier never saw the rows of other classes. They go a block at a time, so that memory
  // does not grow with their number.
  const RowList others =
      RowsWhere(all.size(), [&](Index i) { return side_of(all.targets[i]) == 0; });
  tbb::parallel_for(
      tbb::blocked_range<size_t>(0, others.size(), 128),
      [&](const auto& range) {
        const RowList block(others.begin() + range.begin(), others.begin() + range.end());
        split.margins(block) =
            split.classifier.Predict(all.layout, all.inputs(Eigen::indexing::all, block));
      },
      tbb::simple_partitioner());
  split.margins(own) = fit.margins;
  return split;
}

// Binary classifiers that together tell all classes apart.
struct Scheme {
  std::vector<TrainedSplit> splits;
  // Their summed BinaryClassifier::LogScores, out of fold.
  Matrix log_scores;
  double weight = 1;
};

absl::StatusOr<Scheme> TrainScheme(const Task& all, const std::vector<std::vector<int>>& all_sides,
                                   const SearchSpace& space, Index finalists,
                                   const TrainContext& context) {
  Scheme scheme{{}, Matrix::Zero(std::ssize(all_sides.front()), all.size())};
  const double count = static_cast<double>(all_sides.size());
  for (double done = 0; const std::vector<int>& sides : all_sides) {
    const TrainContext step = context.Step(done / count, (done + 1) / count);
    CURVEGP_ASSIGN_OR_RETURN(TrainedSplit split, TrainSplit(all, sides, space, finalists, step));
    scheme.log_scores += split.classifier.LogScores(split.margins);
    scheme.splits.push_back(std::move(split));
    ++done;
  }
  return scheme;
}

std::vector<std::vector<int>> OneVersusRest(size_t classes) {
  std::vector all_sides(classes, std::vector(classes, -1));
  for (size_t c = 0; c < classes; ++c) all_sides[c][c] = 1;
  return all_sides;
}

absl::StatusOr<std::vector<Scheme>> TrainSchemes(const Task& all, const Groups& by_class,
                                                 SearchSpace space, const TrainContext& context) {
  // GP-IND's link overfits labels, so screening would give it one of the few finalists' places.
  std::erase_if(space.second_round,
                [index = *FindFamily("ind")](const auto& next) { return next.family == index; });
  const size_t classes = by_class.size();
  if (classes == 1) {
    // There is nothing to tell apart, so the one classifier has the class on neither side.
    const TrainedSplit idle{{{0}}, Vector::Zero(all.size())};
    return std::vector<Scheme>{{{idle}, Matrix::Zero(1, all.size())}};
  }
  const SearchBudget budget(all.size(), context.options().solver);
  const bool both = classes > 2 && std::cmp_less_equal(classes, budget.one_versus_rest_classes);
  const double first_share = both ? 0.75 : 1;

  std::vector<Scheme> schemes(1);
  CURVEGP_ASSIGN_OR_RETURN(schemes[0], TrainScheme(all, ClassTree(all.inputs, by_class), space,
                                                   kClassFinalists, context.Step(0, first_share)));
  // The second scheme slows every prediction, so it must gain a nat for each of its classifiers.
  const Pooling pooling(all, by_class);
  const double to_beat = pooling.Loss(schemes[0].log_scores) - static_cast<double>(classes);
  if (!both || to_beat <= 0) return schemes;

  // The root has seen every row, as each of these classifiers will.
  CURVEGP_ASSIGN_OR_RETURN(
      Scheme rest,
      TrainScheme(all, OneVersusRest(classes), space.NarrowedTo(schemes[0].splits.front().ranking),
                  /*finalists=*/1, context.Step(first_share, 1)));
  rest.weight = pooling.BestShare(schemes[0].log_scores, rest.log_scores);
  const Matrix pooled = (1 - rest.weight) * schemes[0].log_scores + rest.weight * rest.log_scores;
  if (pooling.Loss(pooled) < to_beat) {
    schemes[0].weight -= rest.weight;
    schemes.push_back(std::move(rest));
  }
  return schemes;
}

void RecordHeldOut(const TrainingSet& set, const TrainingSet::Column& column, const Groups& groups,
                   const Groups& by_class, const Matrix& probabilities, TargetInfo& info) {
  Vector wrong(column.values.size());
  const RowList shown = Subsample(AllRows(column.values.size()), kMostHeldOut);
  const double share = 1 / static_cast<double>(column.values.size());
  for (Index i = 0; i < column.values.size(); ++i) {
    size_t label = 0;
    const double probability = probabilities.col(i).maxCoeff(&label);
    const auto reference = static_cast<size_t>(column.values[i]);
    wrong[i] = label == reference ? 0 : 1;
    info.held_out_confidence += share * probability;
    if (!std::ranges::binary_search(shown, i)) continue;
    info.held_out_labels.push_back({set.ids[column.rows[i]], reference, label, probability});
  }
  info.held_out_error_rate = wrong.mean();
  if (by_class.size() == 1) return;
  Vector baseline = Vector::Ones(wrong.size());
  baseline(*std::ranges::max_element(by_class, {}, &RowList::size)).setZero();
  info.held_out_range = RangeOfError(TargetKind::kClass, wrong, baseline - wrong, groups);
}

}  // namespace

absl::StatusOr<TrainedTarget> TrainClasses(const TrainingSet& set,
                                           const TrainingSet::Column& column,
                                           const SearchSpace& space, const TrainContext& context) {
  CURVEGP_ASSIGN_OR_RETURN(const Task all, Task::Of(set, column.rows, column.values));
  Groups by_class(column.classes.size());
  for (Index i = 0; i < all.size(); ++i) by_class[static_cast<size_t>(all.targets[i])].push_back(i);
  TargetInfo info{.name = column.name,
                  .kind = TargetKind::kClass,
                  .transform = "none",
                  .method = DescribeMethod(all, "log loss", "probabilities"),
                  .samples = column.rows.size(),
                  .classes = column.classes};
  RowScores scores;
  TargetLimits limits{.class_views = FitClassViews(set, column.rows, by_class, scores)};
  if (limits.class_views.empty()) {
    const std::string_view need =
        "the limits of a class take eight curves or more that are nearly whole";
    if (by_class.size() == 1)
      return InvalidArgument("one class alone is an identity test, but {}", need);
    context.notes().push_back(
        fmt::format("the model of \"{}\" cannot say \"none of these\": {}", info.name, need));
  }
  if (by_class.size() == 1) {
    info.method = "A sample belongs to the class unless it is flagged as an outlier.";
  } else {
    NoteRareClasses(all, by_class, info, context);
  }

  CURVEGP_ASSIGN_OR_RETURN(std::vector<Scheme> schemes,
                           TrainSchemes(all, by_class, space, context));
  ClassModel model;
  Matrix log_scores = Matrix::Zero(std::ssize(by_class), all.size());
  for (Scheme& scheme : schemes) {
    for (TrainedSplit& split : scheme.splits) {
      AddLatent(NameOfSplit(split.classifier.sides, column.classes), std::move(split.candidates),
                info);
      model.classifiers.emplace_back(std::move(split.classifier)).weight = scheme.weight;
    }
    log_scores += scheme.weight * scheme.log_scores;
  }
  RecordHeldOut(set, column, all.groups, by_class, Softmax(std::move(log_scores)), info);
  return TrainedTarget{{std::move(model), std::move(limits)}, std::move(info), std::move(scores)};
}

}  // namespace curvegp
