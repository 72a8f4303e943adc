#include "curvegp/core/dataset/repeats.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "boost/pending/disjoint_sets.hpp"
#include "curvegp/core/curves/basis.h"
#include "curvegp/core/curves/preprocessing.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/spanning_tree.h"

namespace curvegp {
namespace {

constexpr Index kComponents = 20;
constexpr Index kMostSamples = 400;
constexpr Index kRowsAtOnce = 1500;
constexpr Index kFewestSpecimens = 6;
// How much closer than usual a repeat is, where repeats are the rule and where they are rare.
constexpr double kCloser = 3;
constexpr double kMuchCloser = 6;

// Principal component scores of the curves, without the scatter that differs between scans.
Matrix Positions(const TrainingSet& table) {
  const Layout& layout = table.layout;
  const Preprocessing steps = *ParsePreprocessing(layout.impedance() ? "scale" : "snv+center");
  const RowList rows = AllRows(table.inputs.cols());
  const Preprocessor preprocessor = Preprocessor::Fit(
      layout, steps, table.inputs(Eigen::indexing::all, Subsample(rows, kRowsAtOnce)));
  const auto curves = [&](const auto& which) -> Matrix {
    return preprocessor.Apply(table.inputs(Eigen::indexing::all, which)).topRows(layout.points());
  };
  const Matrix components = PrincipalComponents(curves(Subsample(rows, kMostSamples)),
                                                Vector::Ones(layout.points()), kComponents);
  Matrix positions(components.cols(), table.inputs.cols());
  for (Index first = 0; first < positions.cols(); first += kRowsAtOnce) {
    const auto block = Eigen::seqN(first, std::min(kRowsAtOnce, positions.cols() - first));
    positions(Eigen::indexing::all, block) = components.transpose() * curves(block);
  }
  return positions;
}

Groups Connect(Index rows, const std::vector<Edge>& edges, double longest = 0) {
  boost::disjoint_sets_with_storage<> sets(rows);
  for (const Edge& edge : edges) {
    if (edge.length <= longest) sets.union_set(edge.from, edge.to);
  }
  std::vector<Index> labels = AllRows(rows);
  for (Index& label : labels) label = sets.find_set(label);
  return GroupByLabel(labels);
}

// Whether no group has more than one in `parts` of the rows.
bool Small(const Groups& groups, size_t rows, size_t parts) {
  return std::ranges::all_of(groups, [&](const RowList& g) { return g.size() * parts <= rows; });
}

// Whether values fill most steps of their own rounding, so that they coincide by chance.
bool Crowded(Vector values) {
  std::sort(values.begin(), values.end());
  const Index steps = std::unique(values.begin(), values.end()) - values.begin() - 1;
  const Vector gaps = values.segment(1, steps) - values.head(steps);
  return Quantile(gaps, 0.5) < 2.5 * gaps.minCoeff();
}

// Edges of length 0 between rows with the same values of all targets.
std::vector<Edge> SharedReferences(const TrainingSet& table) {
  const size_t rows = table.ids.size();
  std::vector<std::vector<double>> references(rows);
  for (const TrainingSet::Column& target : table.targets) {
    for (size_t i = 0; i < target.rows.size(); ++i) {
      references[target.rows[i]].push_back(target.values[static_cast<Index>(i)]);
    }
  }
  std::map<std::vector<double>, Index> first_with;
  std::vector<Edge> edges;
  for (Index row = 0; row < std::ssize(references); ++row) {
    edges.push_back({first_with.try_emplace(references[row], row).first->second, row});
  }
  // A few levels that many rows share are a designed experiment, and many lone values mean that the
  // ties are chance.
  const Groups ties = Connect(std::ssize(references), edges);
  const size_t lone =
      std::ranges::count(ties, size_t{1}, [](const RowList& tie) { return tie.size(); });
  const bool copies = ties.size() >= 12 && Small(ties, rows, 4) && 4 * lone <= ties.size() &&
                      !Crowded(table.targets.front().values);
  return copies ? edges : std::vector<Edge>();
}

Vector Lengths(const std::vector<Edge>& edges) {
  return Vector::NullaryExpr(std::ssize(edges), [&](Index i) { return edges[i].length; });
}

// Edges of length 0 along each run of rows, if the file is a few long series such as cells scanned
// at every cycle: each row is then about as close to the next as to any.
std::vector<Edge> Series(const Matrix& positions) {
  constexpr double kStepShare = 0.12;
  constexpr double kJumpShare = 0.4;
  constexpr double kJumpSteps = 12;
  const Index rows = positions.cols();
  std::vector<Edge> steps;
  for (Index row = 1; row < rows; ++row) {
    steps.push_back({row - 1, row, (positions.col(row) - positions.col(row - 1)).norm()});
  }
  const double step = Quantile(Lengths(steps), 0.5);
  const double apart = std::sqrt(2 * positions.colwise().squaredNorm().mean());
  if (step > kStepShare * apart ||
      step > kCloser * Quantile(Lengths(SpanningTree(positions)), 0.5)) {
    return {};
  }
  const double jump = std::min(kJumpSteps * step, kJumpShare * apart);
  std::erase_if(steps, [&](const Edge& edge) { return edge.length > jump; });
  for (Edge& edge : steps) edge.length = 0;
  return Small(Connect(rows, steps), rows, 2) ? steps : std::vector<Edge>();
}

// Repeats lie at a distance of their own, the scatter between scans, which leaves few edges near a
// `cut` above it. Chance neighbours come at every distance, and in few dimensions many are close,
// but then the octave around the cut holds a fair share as well.
bool LiesInGap(const Vector& lengths, double cut) {
  const Index below = (lengths.array() <= cut / std::numbers::sqrt2).count();
  const Index around = (lengths.array() <= cut * std::numbers::sqrt2).count() - below;
  return kCloser * static_cast<double>(around) < static_cast<double>(below);
}

}  // namespace

Groups FindRepeats(const TrainingSet& table) {
  const Index rows = table.inputs.cols();
  const Matrix positions = Positions(table);
  std::vector<Edge> known = Series(positions);
  if (known.empty()) known = SharedReferences(table);

  // Half whitened: along one dominant component, unrelated rows would often be close.
  std::vector<Edge> edges =
      SpanningTree(SpreadOfRows(positions).InverseStddev().cwiseSqrt().asDiagonal() * positions);
  const Vector lengths = Lengths(edges);
  edges.insert(edges.end(), known.begin(), known.end());

  // If most rows are repeats, most edges are short and the long ones part the specimens. Otherwise
  // that leaves huge groups, or a few kinds of material, and the repeats are the rare short edges
  // or, where chance explains those, only the identical curves.
  for (const double longest :
       {kCloser * Quantile(lengths, 0.25), Quantile(lengths, 0.5) / kMuchCloser, 0.0}) {
    if (!LiesInGap(lengths, longest)) continue;
    Groups groups = Connect(rows, edges, longest);
    if (groups.size() > 1 && Small(groups, rows, std::min(kFewestSpecimens, rows / 3)))
      return groups;
  }
  return Connect(rows, known);
}

}  // namespace curvegp
