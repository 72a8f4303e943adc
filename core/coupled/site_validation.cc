#include "curvegp/core/coupled/site_validation.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "curvegp/core/coupled/dynamics.h"
#include "curvegp/core/coupled/site_prediction.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr std::array kMethods = {SiteMethod::kNearest, SiteMethod::kPerTime, SiteMethod::kCurves,
                                 SiteMethod::kCoupled};

// Accumulates the errors and the bands' coverage over the observed values of the held-out sites.
class ScoreAccumulator {
 public:
  explicit ScoreAccumulator(Index sites)
      : counts_(Vector::Zero(sites)), squares_(Vector::Zero(sites)) {}

  void Add(const Matrix& values, const Indices& sites, const CurveBands& bands,
           double critical_value) {
    const Eigen::ArrayXXd errors = values(Eigen::indexing::all, sites) - bands.mean;
    const Eigen::ArrayXX<bool> seen = errors.isFinite();
    counts_(sites) = seen.cast<double>().colwise().sum();
    squares_(sites) = seen.select(errors.square(), 0).colwise().sum();
    if (bands.variance.size() == 0) return;
    const Eigen::ArrayXXd half_widths = critical_value * bands.variance.array().sqrt();
    inside_ += static_cast<double>((errors.abs() <= half_widths).count());
    widths_ += 2 * seen.select(half_widths, 0).sum();
  }

  MethodScore Score(int process, SiteMethod method, const Indices& sites) const {
    MethodScore score{process, method, std::sqrt(squares_.sum() / counts_.sum())};
    score.site_rmse = squares_(sites).cwiseQuotient(counts_(sites)).cwiseSqrt();
    if (method == SiteMethod::kNearest) return score;
    score.coverage = inside_ / counts_.sum();
    score.width = widths_ / counts_.sum();
    return score;
  }

 private:
  Vector counts_;
  Vector squares_;
  double inside_ = 0;
  double widths_ = 0;
};

absl::StatusOr<Index> CountFolds(Index sites, Index asked) {
  const Index most = std::min(sites, kMaxFoldSites / sites);
  const Index folds = asked == 0 ? most : asked;
  if (folds < 2 || folds > most) {
    return InvalidArgument("{} sites may have from 2 to {} folds, not {}", sites, most, folds);
  }
  if (sites - (sites + folds - 1) / folds >= kFewestPairedSites) return folds;
  return InvalidArgument("each fold must leave {} sites with both curves, and there are only {}",
                         kFewestPairedSites, sites);
}

// The network without one process at some sites, and with its gaps filled.
absl::StatusOr<FilledNetwork> HoldOut(Network network, int process, const Indices& sites,
                                      Index patterns, const Cancelled& cancelled) {
  network.series[process]
      .values(Eigen::indexing::all, sites)
      .setConstant(std::numeric_limits<double>::quiet_NaN());
  const auto has_gaps = [](const Series& series) {
    return series.values(Eigen::indexing::all, series.RecordedSites()).hasNaN();
  };
  if (std::ranges::none_of(network.series, has_gaps)) return FilledNetwork(std::move(network));
  CURVEGP_ASSIGN_OR_RETURN(const auto smoothed, SmoothNetwork(network, patterns, 0, cancelled));
  return FilledNetwork(std::move(network), smoothed);
}

}  // namespace

absl::StatusOr<SiteValidation> ValidateSites(const Network& network,
                                             const SiteValidationOptions& options,
                                             const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const double critical_value, NormalCriticalValue(options.level));
  SiteValidation result{.sites = network.PairedSites()};
  CURVEGP_ASSIGN_OR_RETURN(result.folds, CountFolds(std::ssize(result.sites), options.folds));
  for (const int p : {0, 1}) {
    std::vector<ScoreAccumulator> accumulators(kMethods.size(),
                                               ScoreAccumulator(std::ssize(network.ids)));
    for (Index fold = 0; fold < result.folds; ++fold) {
      Indices hidden;
      for (Index i = fold; i < std::ssize(result.sites); i += result.folds) {
        hidden.push_back(result.sites[i]);
      }
      CURVEGP_ASSIGN_OR_RETURN(const FilledNetwork rest,
                               HoldOut(network, p, hidden, options.patterns, cancelled));
      for (size_t m = 0; m < kMethods.size(); ++m) {
        CURVEGP_ASSIGN_OR_RETURN(const CurveBands bands,
                                 rest.Krige(p, hidden, kMethods[m], cancelled));
        accumulators[m].Add(network.series[p].values, hidden, bands, critical_value);
      }
    }
    for (size_t m = 0; m < kMethods.size(); ++m) {
      result.scores.push_back(accumulators[m].Score(p, kMethods[m], result.sites));
    }
  }
  return result;
}

}  // namespace curvegp
