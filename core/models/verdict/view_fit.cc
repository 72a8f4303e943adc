#include "curvegp/core/models/verdict/view_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/verdict/limits.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// A view keeps components until they explain this share of its variance, or are this many.
struct Depth {
  double explained;
  Index most;
};
constexpr Depth kRawDepth = {0.9999, 15};
constexpr Depth kFullDepth = {0.999999, 25};

constexpr Index kFolds = 5;
// The most rows that limits are taken from, and that components are fitted to.
constexpr Index kMostRows = 2000;
constexpr Index kMostFitted = 300;
constexpr double kNearlyWhole = 0.8;
constexpr Index kFewestRows = 8;
// A class with fewer rows than that, or fewer groups than this, borrows its limits from all
// classes.
constexpr Index kFewestGroupsInClass = 3;

// The rows of a training set that a view is learned from. The other fields follow their order.
struct Population {
  RowList rows = {};
  Groups groups = {};
  // Empty without classes.
  std::vector<Index> classes = {};
  Index class_count = 1;

  Index ClassOf(Index i) const { return classes.empty() ? 0 : classes[i]; }
};

Population PopulationOf(const TrainingSet& set, const RowList& rows) {
  RowList some = Subsample(rows, kMostRows);
  // One group can fill a whole subsample, and then nothing could be held out.
  if (RestrictGroups(set.groups, some).size() < 2) some = rows;
  return {some, RestrictGroups(set.groups, some)};
}

// Imputed points have neither noise nor detail, so a view can bear only a few.
RowList NearlyWhole(const TrainingSet& set, RowList rows) {
  if (set.curves.distribution.smooths) return {};
  std::erase_if(rows, [&](Index row) {
    const Sample* partial = set.curves.partial[row];
    return partial &&
           static_cast<double>(set.layout.ReadingsOf(*partial).value_or(Readings()).size()) <
               kNearlyWhole * static_cast<double>(set.layout.points());
  });
  return rows;
}

// A sweep has few points to a feature, so it takes a narrow window.
const char* FineDetail(const Layout& layout) { return layout.impedance() ? "snv+d2:5" : "snv+d2"; }

// Gives every point the same say. The floors keep that from blowing up one that hardly varies.
Vector EvenScale(const Matrix& deviations, const Matrix& centers) {
  const Vector stddev = deviations.cwiseAbs2().rowwise().mean().cwiseSqrt();
  const double floor = 0.1 * Quantile(stddev, 0.5) + 1e-4 * std::sqrt(centers.cwiseAbs2().mean());
  const double points = static_cast<double>(stddev.size());
  return stddev.unaryExpr(
      [&](double s) { return 1 / std::sqrt(points) / (s + floor > 0 ? std::hypot(s, floor) : 1); });
}

void KeepComponents(Index count, View& view) {
  count = std::min(count, view.variances.size());
  view.components = PackedMatrix(view.components.Dense().topRows(count));
  view.variances.conservativeResize(count);
}

class ViewFitter {
 public:
  // An empty `scale` gives every point the same say.
  ViewFitter(const TrainingSet& set, const Population& population, const Preprocessing& steps,
             Depth depth, Vector scale = {})
      : population_(population),
        depth_(depth),
        blank_{Preprocessor(set.layout, steps, {}), std::move(scale)},
        curves_(blank_.preprocessor.Apply(
            set.inputs(Eigen::seqN(0, set.layout.points()), population.rows))) {}

  // `smoothing_residuals` are added to each row's Q. Empty if no row can be held out.
  std::optional<View> Fit(const Vector& smoothing_residuals, RowScores& scores) const {
    const Vector added = smoothing_residuals(population_.rows);
    HeldOut held = HoldOut(AllRows(curves_.cols()), added);
    if (held.rows.empty()) return std::nullopt;
    // Stragglers have had a say in the folds' scales and components, so those are fitted again.
    const RowList sound = WithoutStragglers(held);
    if (std::ssize(sound) < curves_.cols()) {
      if (HeldOut again = HoldOut(sound, added); !again.rows.empty()) held = std::move(again);
    }
    View view = FitTo(sound, held.components).view;
    view.limits = Matrix::NullaryExpr(View::kStatistics, population_.class_count,
                                      [&](Index s, Index c) { return Limit(held, s, c); });
    // Components are partly fitted to their own rows' noise, so those rows have a larger T^2 than
    // new ones. They must pass about as often.
    constexpr double kOwnMargin = 1.1;
    const double share = population_.classes.empty() ? 0.99 : 0.9;
    const Matrix own =
        view.Statistics(view.scale.asDiagonal() * Centered(view, Subsample(sound, kMostFitted)));
    for (const Index t2 : {View::kT2, View::kLeadingT2}) {
      view.limits.row(t2) = view.limits.row(t2).cwiseMax(kOwnMargin * Quantile(own.row(t2), share));
    }
    RowScores own_scores;
    for (const Index i : held.rows) {
      own_scores[population_.rows[i]] =
          held.statistics.col(i).cwiseQuotient(view.limits.col(population_.ClassOf(i))).maxCoeff();
    }
    RaiseScores(std::move(own_scores), scores);
    return view;
  }

 private:
  struct Fitted {
    View view;
    // How many of its components explain nearly all the variance.
    Index needed;
  };

  struct HeldOut {
    Index components = 0;
    // A column for each of the population, which is valid for `rows`.
    Matrix statistics = {};
    RowList rows = {};
  };

  Matrix Centered(const View& view, const RowList& rows) const {
    Matrix centered = curves_(Eigen::indexing::all, rows);
    for (Index j = 0; j < centered.cols(); ++j) {
      centered.col(j) -= view.centers.col(population_.ClassOf(rows[j]));
    }
    return centered;
  }

  RowList OfClass(RowList rows, Index c) const {
    std::erase_if(rows, [&](Index i) { return population_.ClassOf(i) != c; });
    return rows;
  }

  Fitted FitTo(const RowList& rows, Index components) const {
    View view = blank_;
    view.centers.resize(curves_.rows(), population_.class_count);
    for (Index c = 0; c < population_.class_count; ++c) {
      const RowList own = OfClass(rows, c);
      const RowList& averaged = own.empty() ? rows : own;
      view.centers.col(c).setZero();
      for (const Index i : averaged) view.centers.col(c) += curves_.col(i);
      view.centers.col(c) /= static_cast<double>(averaged.size());
    }
    Matrix deviations = Centered(view, Subsample(rows, kMostFitted));
    if (view.scale.size() == 0) view.scale = EvenScale(deviations, view.centers);
    deviations = view.scale.asDiagonal() * deviations;

    const double count = static_cast<double>(deviations.cols());
    CurveDistribution found;
    SetComponents(deviations, count, components, found);
    view.components = PackedMatrix(found.components);
    view.variances = found.variances;
    const double enough = depth_.explained * deviations.squaredNorm() / count;
    Index needed = 1;
    while (needed < found.variances.size() && found.variances.head(needed).sum() < enough) ++needed;
    return {std::move(view), needed};
  }

  HeldOut HoldOut(const RowList& rows, const Vector& added_to_q) const {
    std::vector<Fold> folds = MakeFolds(RestrictGroups(population_.groups, rows), kFolds);
    if (folds.size() < 2) return {};
    for (Fold& fold : folds) {
      for (Index& i : fold.training) i = rows[i];
      for (Index& i : fold.test) i = rows[i];
    }
    const Index most_components = std::min({depth_.most, curves_.cols() / 4, curves_.rows() / 2});
    std::vector<Fitted> fits(folds.size(), {blank_, 0});
    tbb::parallel_for(size_t{0}, folds.size(), [&](size_t f) {
      fits[f] = FitTo(folds[f].training, std::max<Index>(most_components, 1));
    });
    // One wild row is nearly all the variance in every fold but the one that holds it out.
    HeldOut held{std::ranges::max_element(fits, {}, &Fitted::needed)->needed,
                 Matrix::Zero(View::kStatistics, curves_.cols())};
    for (size_t f = 0; f < folds.size(); ++f) {
      View& view = fits[f].view;
      KeepComponents(held.components, view);
      std::vector<bool> learned(population_.class_count);
      for (const Index i : folds[f].training) learned[population_.ClassOf(i)] = true;
      RowList test = folds[f].test;
      std::erase_if(test, [&](Index i) { return !learned[population_.ClassOf(i)]; });
      held.statistics(Eigen::indexing::all, test) =
          view.Statistics(view.scale.asDiagonal() * Centered(view, test));
      held.rows.insert(held.rows.end(), test.begin(), test.end());
    }
    for (const Index q : {View::kQ, View::kLeadingQ})
      held.statistics.row(q) += added_to_q.transpose();
    return held;
  }

  // A straggler would get a component of its own, which later faults like it could hide in.
  RowList WithoutStragglers(const HeldOut& held) const {
    const Vector largest = Vector::NullaryExpr(
        View::kStatistics, [&](Index s) { return LargestSound(held.statistics(s, held.rows)); });
    return RowsWhere(curves_.cols(), [&](Index i) {
      return (held.statistics.col(i).array() <= largest.array()).all();
    });
  }

  double Limit(const HeldOut& held, Index statistic, Index c) const {
    const RowList own = OfClass(held.rows, c);
    const Index groups = std::ssize(RestrictGroups(population_.groups, own));
    if (!population_.classes.empty() && std::ssize(own) >= kFewestRows &&
        groups >= kFewestGroupsInClass) {
      return MembershipLimit(held.statistics(statistic, own));
    }
    return OutlierLimit(held.statistics(statistic, held.rows), std::max<Index>(groups, 1));
  }

  const Population& population_;
  Depth depth_;
  View blank_;
  // Preprocessed, with a column for each of the population.
  Matrix curves_;
};

std::vector<View> FitViews(const TrainingSet& set, const Population& population,
                           std::initializer_list<const char*> preprocessings, RowScores& scores) {
  std::vector<View> views;
  if (std::ssize(population.rows) < kFewestRows || population.groups.size() < 2) return views;
  for (const char* text : preprocessings) {
    const Preprocessing steps = *ParsePreprocessing(text);
    std::optional<View> view =
        ViewFitter(set, population, steps, kFullDepth).Fit(set.curves.smoothing_residuals, scores);
    if (view) views.push_back(*std::move(view));
  }
  return views;
}

}  // namespace

void RaiseScores(RowScores later, RowScores& scores) {
  for (auto& [row, score] : later) score = std::max(score, scores[row]);
  scores = std::move(later);
}

View FitRawView(const TrainingSet& set, const RowList& rows, RowScores& scores) {
  const CurveDistribution& distribution = set.curves.distribution;
  View view = ViewFitter(set, PopulationOf(set, rows), {}, kRawDepth, distribution.scale)
                  .Fit(set.curves.smoothing_residuals, scores)
                  .value();
  if (distribution.smooths) {
    // Estimates of sparse curves are shrunk towards the mean. By their own variances, a sample that
    // is better measured would look extreme.
    const Index count = view.variances.size();
    view.centers = distribution.center;
    view.components = PackedMatrix(distribution.components);
    view.variances = distribution.variances;
    KeepComponents(count, view);
  }
  return view;
}

std::vector<View> FitShapeViews(const TrainingSet& set, const RowList& rows, RowScores& scores) {
  return FitViews(set, PopulationOf(set, NearlyWhole(set, rows)), {"snv", FineDetail(set.layout)},
                  scores);
}

std::vector<View> FitClassViews(const TrainingSet& set, const RowList& rows, const Groups& by_class,
                                RowScores& scores) {
  if (std::ssize(NearlyWhole(set, Subsample(rows, kMostRows))) < kFewestRows) return {};
  Population population{.class_count = std::ssize(by_class)};
  for (Index c = 0; c < population.class_count; ++c) {
    RowList members = by_class[c];
    for (Index& i : members) i = rows[i];
    const RowList whole = NearlyWhole(set, members);
    const RowList own =
        Subsample(whole.empty() ? members : whole, kMostRows / population.class_count);
    population.rows.insert(population.rows.end(), own.begin(), own.end());
    population.classes.resize(population.rows.size(), c);
  }
  population.groups = RestrictGroups(set.groups, population.rows);
  return FitViews(set, population, {"raw", "snv", FineDetail(set.layout)}, scores);
}

}  // namespace curvegp
