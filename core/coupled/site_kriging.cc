#include "curvegp/core/coupled/site_kriging.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "curvegp/core/coupled/site_field.h"
#include "curvegp/core/coupled/site_prior.h"
#include "curvegp/core/curves/basis.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// Where the groups of basis functions end. What is left of the curves is one more part.
constexpr std::array<Index, 4> kCosineEnds = {1, 3, 9, 33};
constexpr std::array<Index, 4> kComponentEnds = {1, 2, 3, 6};
// A part with a smaller share of the curves' size is rounding error.
constexpr double kNegligible = 1e-10;

// The curves' projection on orthonormal functions of time or, if `rest`, what that leaves.
struct Part {
  Matrix basis;
  bool rest;

  Matrix Of(const Matrix& curves) const {
    if (basis.cols() == 0) return curves;
    const Matrix projected = basis * (basis.transpose() * curves);
    return rest ? curves - projected : projected;
  }
};

void AddParts(const Matrix& basis, std::span<const Index> ends, std::vector<Part>& parts) {
  Index first = 0;
  for (const Index end : ends) {
    const Index count = std::min(end, basis.cols()) - first;
    if (count > 0) parts.push_back({basis.middleCols(first, count), false});
    first = end;
  }
  parts.push_back({basis, true});
}

Matrix Cosines(Index times, Index count) {
  const double angle = std::numbers::pi / static_cast<double>(times);
  const Matrix cosines = Matrix::NullaryExpr(times, std::min(times, count), [&](Index t, Index k) {
    return std::cos(angle * static_cast<double>(k) * (static_cast<double>(t) + 0.5));
  });
  return cosines.colwise().normalized();
}

// Two ways to split the curves, whose predictions are averaged. Frequencies suit causes that act at
// their own pace, and principal components those with a shape of their own.
constexpr int kSplits = 2;
std::vector<Part> BothSplits(const Matrix& centred) {
  std::vector<Part> parts;
  AddParts(Cosines(centred.rows(), kCosineEnds.back()), kCosineEnds, parts);
  AddParts(PrincipalComponents(centred, Vector::Ones(centred.rows()), kComponentEnds.back()),
           kComponentEnds, parts);
  return parts;
}

// The parts' predictions, each times `weight`, added up.
absl::StatusOr<KrigedField> KrigeParts(const std::vector<Term>& prior, const SiteSplit& sites,
                                       const Matrix& centred, const std::vector<Part>& parts,
                                       double weight, const Cancelled& cancelled) {
  std::vector<std::optional<absl::StatusOr<KrigedField>>> fields(parts.size());
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
    const Matrix part = parts[i].Of(centred);
    if (part.norm() > kNegligible * centred.norm()) {
      fields[i] = KrigeField(prior, sites, part, cancelled);
    }
  });
  const Matrix wanted = Matrix::Zero(centred.rows(), std::ssize(sites.wanted));
  const Matrix known = Matrix::Zero(centred.rows(), centred.cols());
  KrigedField sum{{wanted, wanted}, {known, known}, 0};
  for (const auto& field : fields) {
    if (!field) continue;
    CURVEGP_RETURN_IF_ERROR(field->status());
    for (const auto bands : {&KrigedField::wanted, &KrigedField::held_out}) {
      (sum.*bands).mean += weight * (field->value().*bands).mean;
      (sum.*bands).variance += weight * (field->value().*bands).variance;
    }
    sum.hyperparameters = field->value().hyperparameters;
  }
  return sum;
}

// For each time, the factor that would have made the held-out variances right: half its own and
// half that of all times. Held-out errors flatter hyperparameters that were fitted to the same
// sites, by about one site's worth each.
Vector VarianceFactors(const KrigedField& field, const Matrix& centred) {
  const auto& [mean, variance] = field.held_out;
  const Eigen::ArrayXd ratios = (variance.array() > 0)
                                    .select((centred - mean).array().square() / variance.array(), 1)
                                    .rowwise()
                                    .mean();
  const double optimism =
      1 + static_cast<double>(field.hyperparameters) / static_cast<double>(centred.cols());
  return optimism * (ratios + ratios.mean()) / 2;
}

Matrix NearestCurves(const Matrix& locations, const SiteSplit& sites, const Matrix& curves) {
  const Matrix known = locations(Eigen::all, sites.known);
  Indices nearest;
  for (const Index site : sites.wanted) {
    (known.colwise() - locations.col(site))
        .colwise()
        .squaredNorm()
        .minCoeff(&nearest.emplace_back());
  }
  return curves(Eigen::all, nearest);
}

// The other process, kriged at those known sites that lack it.
absl::StatusOr<Matrix> Companion(const Network& network, int other, const Indices& known,
                                 const Cancelled& cancelled) {
  const Series& series = network.series[other];
  Matrix curves = series.values.array().isNaN().select(0, series.values);
  const Indices lacking = Without(known, series.Recorded());
  CURVEGP_ASSIGN_OR_RETURN(const CurveBands kriged,
                           KrigeSites(network, other, lacking, SiteMethod::kCurves, cancelled));
  curves(Eigen::all, lacking) = kriged.mean;
  return curves;
}

absl::Status CheckLocations(const Matrix& locations, const Indices& known) {
  if (locations.rows() == 0) {
    return InvalidArgument(
        "predicting at another site needs to know where the sites are. Name a longitude and a "
        "latitude, or other coordinates.");
  }
  const auto elsewhere = [&](Index site) { return locations.col(site) != locations.col(known[0]); };
  if (std::ranges::any_of(known, elsewhere)) return absl::OkStatus();
  return InvalidArgument("all the sites have the same coordinates");
}

}  // namespace

absl::StatusOr<CurveBands> KrigeSites(const Network& network, int process, const Indices& wanted,
                                      SiteMethod method, const Cancelled& cancelled) {
  const Series& series = network.series[process];
  if (wanted.empty())
    return CurveBands{Matrix(series.times.size(), 0), Matrix(series.times.size(), 0)};
  const SiteSplit sites{series.Recorded(), wanted};
  CURVEGP_RETURN_IF_ERROR(CheckLocations(network.locations, sites.known));
  const Matrix curves = series.values(Eigen::all, sites.known);
  if (method == SiteMethod::kNearest) {
    return CurveBands{.mean = NearestCurves(network.locations, sites, curves)};
  }
  SiteInputs inputs{network.locations, network.covariates};
  if (method == SiteMethod::kCoupled) {
    CURVEGP_ASSIGN_OR_RETURN(inputs.companion,
                             Companion(network, 1 - process, sites.known, cancelled));
  }
  const Vector mean = curves.rowwise().mean();
  const Matrix centred = curves.colwise() - mean;
  const bool whole = method == SiteMethod::kPerTime;
  CURVEGP_ASSIGN_OR_RETURN(
      const KrigedField field,
      KrigeParts(SitePrior(inputs, sites.known), sites, centred,
                 whole ? std::vector<Part>{{Matrix(), true}} : BothSplits(centred),
                 whole ? 1.0 : 1.0 / kSplits, cancelled));
  CurveBands bands{field.wanted.mean.colwise() + mean,
                   VarianceFactors(field, centred).asDiagonal() * field.wanted.variance};
  if (bands.mean.allFinite() && bands.variance.allFinite()) return bands;
  return InvalidArgument("the prediction overflows. Check the sites' coordinates and covariates.");
}

}  // namespace curvegp
