#include "curvegp/core/training/class_training.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/status.h"
#include "curvegp/core/training/binary_training.h"
#include "curvegp/core/training/class_candidate.h"
#include "curvegp/core/training/class_tree.h"
#include "curvegp/core/training/pooling.h"

namespace curvegp {
namespace {

constexpr size_t kMostNamed = 6;
constexpr size_t kFewGroups = 5;
constexpr double kMostSearchRows = 600;
constexpr double kFewestSearchRows = 250;
constexpr size_t kFinalists = 4;
// One against the rest gets a short search, and is tried while classes times rows squared, which is
// its size, stays below this. With more rows, the tree does as well.
constexpr Effort kBrief = {.search_rows = 400, .finalists = 1, .refit_all = false};
constexpr size_t kBriefPreprocessings = 2;
constexpr double kMostForEachAgainstRest = 16e6;
// It must gain a nat for each class, and this share of the loss.
constexpr double kSmallestShare = 0.02;

std::string Listed(std::vector<std::string> names) {
  if (names.size() > kMostNamed) {
    names[kMostNamed - 1] = fmt::format("{} more", names.size() - kMostNamed + 1);
    names.resize(kMostNamed);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string NameOfChoice(const std::vector<int>& sides, const std::vector<std::string>& classes) {
  std::vector<std::string> first;
  std::vector<std::string> second;
  for (size_t c = 0; c < sides.size(); ++c) {
    if (sides[c] != 0) (sides[c] > 0 ? first : second).push_back(classes[c]);
  }
  return fmt::format("{} against {}", Listed(first), Listed(second));
}

void NoteRareClasses(const Task& task, const Groups& members, const TargetInfo& info,
                     std::vector<std::string>& notes) {
  std::vector<std::string> rare;
  for (size_t c = 0; c < members.size(); ++c) {
    const size_t groups = RestrictGroups(task.groups, members[c]).size();
    if (groups < kFewGroups)
      rare.push_back(fmt::format("\"{:.60}\" ({})", info.classes[c], groups));
  }
  if (rare.empty()) return;
  notes.push_back(fmt::format(
      "\"{}\" has classes with under {} independent samples, which may seldom be predicted: {}. "
      "Check their spelling.",
      info.name, kFewGroups, Listed(rare)));
}

// The rows that are on either side of a choice, and the others.
Fold Divide(const Task& all, const std::vector<int>& sides) {
  Fold rows;
  for (Index i = 0; i < all.targets.size(); ++i) {
    (sides[static_cast<size_t>(all.targets[i])] != 0 ? rows.training : rows.test).push_back(i);
  }
  return rows;
}

Task TaskOfChoice(const Task& all, const RowList& rows, const std::vector<int>& sides) {
  Task task = all.Only(rows);
  for (double& target : task.targets) target = sides[static_cast<size_t>(target)];
  return task;
}

// Of rows that the choice was not trained on.
Vector MarginsOf(const BinaryClassifier& classifier, const Task& all, const RowList& rows) {
  const Matrix inputs = all.inputs(Eigen::all, rows);
  Vector margins = Vector::Zero(inputs.cols());
  for (const Member& member : classifier.members) {
    margins +=
        member.weight * Margins(PredictLatent(member, all.layout, inputs), member.noise_variance);
  }
  return margins;
}

struct ChoiceSet {
  std::vector<BinaryClassifier> classifiers = {};
  // For each choice.
  std::vector<std::vector<CandidateInfo>> candidates = {};
  // Summed over them, on held-out rows.
  Matrix log_scores = {};
  double weight = 1;
};

// So that all the searches of a tree take a few times as long as one.
Effort EffortInTree(size_t rows, Index all_rows) {
  const double share = static_cast<double>(rows) / static_cast<double>(all_rows);
  const double search_rows = std::max(kFewestSearchRows, kMostSearchRows * std::sqrt(share));
  return {static_cast<Index>(search_rows), kFinalists, true};
}

absl::StatusOr<ChoiceSet> TrainSet(const Task& all, const std::vector<std::vector<int>>& all_sides,
                                   const Plan& plan, bool brief,
                                   const std::function<void(double)>& progress) {
  ChoiceSet set{.log_scores = Matrix::Zero(std::ssize(all_sides.front()), all.targets.size())};
  for (const std::vector<int>& sides : all_sides) {
    const auto [own, others] = Divide(all, sides);
    const auto report = [&](double share) {
      progress((set.classifiers.size() + share) / all_sides.size());
    };
    CURVEGP_ASSIGN_OR_RETURN(
        TrainedChoice trained,
        TrainChoice(TaskOfChoice(all, own, sides), plan,
                    brief ? kBrief : EffortInTree(own.size(), all.targets.size()), report));
    set.classifiers.push_back({sides, std::move(trained.members), trained.platt});
    set.candidates.push_back(std::move(trained.candidates));
    Vector margins(all.targets.size());
    margins(own) = trained.margins;
    margins(others) = MarginsOf(set.classifiers.back(), all, others);
    set.log_scores += set.classifiers.back().LogScores(margins);
  }
  return set;
}

std::vector<std::vector<int>> EachAgainstRest(size_t classes) {
  std::vector all_sides(classes, std::vector(classes, -1));
  for (size_t c = 0; c < classes; ++c) all_sides[c][c] = 1;
  return all_sides;
}

absl::StatusOr<std::vector<ChoiceSet>> TrainSets(const Task& all, const Groups& members, Plan plan,
                                                 const std::function<void(double)>& progress) {
  // The link of GP-IND would be fitted to a step, and is seldom worth its refits.
  std::erase_if(plan.follow_ups, [](const Plan::FollowUp& next) {
    return next.family->optimism == Optimism::kSevere;
  });
  const double size = static_cast<double>(members.size()) * std::pow(all.targets.size(), 2);
  const bool both = members.size() > 2 && size <= kMostForEachAgainstRest;
  const double first = both ? 0.75 : 1;

  std::vector<ChoiceSet> sets(1);
  CURVEGP_ASSIGN_OR_RETURN(sets[0], TrainSet(all, ClassTree(all.inputs, members), plan, false,
                                             [&](double share) { progress(first * share); }));
  const Pooling pooling(all, members);
  const double to_beat =
      (1 - kSmallestShare) * pooling.Loss(sets[0].log_scores) - static_cast<double>(members.size());
  if (!both || to_beat <= 0) return sets;

  std::vector<CandidateInfo> earlier;
  for (const auto& tried : sets[0].candidates)
    earlier.insert(earlier.end(), tried.begin(), tried.end());
  CURVEGP_ASSIGN_OR_RETURN(ChoiceSet rest,
                           TrainSet(all, EachAgainstRest(members.size()),
                                    ShorterPlan(plan, earlier, kBriefPreprocessings), true,
                                    [&](double share) { progress(std::lerp(first, 1.0, share)); }));
  rest.weight = pooling.BestShare(sets[0].log_scores, rest.log_scores);
  if (pooling.Loss((1 - rest.weight) * sets[0].log_scores + rest.weight * rest.log_scores) <
      to_beat) {
    sets[0].weight -= rest.weight;
    sets.push_back(std::move(rest));
  }
  return sets;
}

void Validate(const TrainingSet& table, const RowList& rows, const Vector& references,
              const Matrix& probabilities, TargetInfo& info) {
  std::vector<HeldOutLabel> labels;
  const double share = 1 / static_cast<double>(rows.size());
  for (Index i = 0; i < references.size(); ++i) {
    Index best = 0;
    const double probability = probabilities.col(i).maxCoeff(&best);
    const HeldOutLabel& held =
        labels.emplace_back(HeldOutLabel{table.ids[rows[i]], static_cast<size_t>(references[i]),
                                         static_cast<size_t>(best), probability});
    info.held_out_error_rate += held.label == held.reference ? 0 : share;
    info.held_out_confidence += share * probability;
  }
  for (const Index i : Subsample(AllRows(references.size()), kMostHeldOut)) {
    info.held_out_labels.push_back(std::move(labels[i]));
  }
}

}  // namespace

absl::StatusOr<TrainedTarget> TrainClasses(const TrainingSet& table,
                                           const TrainingSet::Column& column, const Plan& plan,
                                           const std::function<void(double)>& progress,
                                           std::vector<std::string>& notes) {
  const auto [entries, rows] = Distinct(table, column);
  CURVEGP_ASSIGN_OR_RETURN(const Task all, MakeTask(table, rows, column.values(entries), plan));
  Groups members(column.classes.size());
  for (Index i = 0; i < all.targets.size(); ++i) {
    members[static_cast<size_t>(all.targets[i])].push_back(i);
  }
  TargetInfo info{
      .name = column.name,
      .kind = TargetKind::kClass,
      .transform = "none",
      .method = fmt::format("Candidates are weighed by log loss, and probabilities "
                            "calibrated, on {} held-out {}.",
                            all.groups.size(), all.groups.size() < rows.size() ? "groups" : "rows"),
      .samples = rows.size(),
      .classes = column.classes};
  NoteRareClasses(all, members, info, notes);

  CURVEGP_ASSIGN_OR_RETURN(std::vector<ChoiceSet> sets, TrainSets(all, members, plan, progress));
  ClassModel model;
  Matrix log_scores = Matrix::Zero(std::ssize(members), all.targets.size());
  for (ChoiceSet& set : sets) {
    for (size_t k = 0; k < set.classifiers.size(); ++k) {
      AddCandidates(std::move(set.candidates[k]), model.classifiers.size(), info);
      info.latents.push_back(NameOfChoice(set.classifiers[k].sides, column.classes));
      model.classifiers.emplace_back(std::move(set.classifiers[k])).weight = set.weight;
    }
    log_scores += set.weight * set.log_scores;
  }
  Validate(table, rows, all.targets, Softmax(std::move(log_scores)), info);
  progress(1);
  return TrainedTarget{{std::move(model)}, std::move(info)};
}

}  // namespace curvegp
