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

// The basis functions are grouped into subspaces that end at these indices. Their orthogonal
// complement is one more subspace.
constexpr std::array<Index, 4> kCosineEnds = {1, 3, 9, 33};
constexpr std::array<Index, 4> kComponentEnds = {1, 2, 3, 6};
// A projection whose norm is below this fraction of the curves' norm is rounding error.
constexpr double kNegligible = 1e-10;

// The span of some orthonormal functions of time or, if `complement`, its orthogonal complement.
struct Subspace {
  Matrix basis;
  bool complement;

  Matrix Project(const Matrix& curves) const {
    if (basis.cols() == 0) return curves;
    const Matrix projected = basis * (basis.transpose() * curves);
    return complement ? curves - projected : projected;
  }
};

void AddSubspaces(const Matrix& basis, std::span<const Index> ends,
                  std::vector<Subspace>& subspaces) {
  Index first = 0;
  for (const Index end : ends) {
    const Index count = std::min(end, basis.cols()) - first;
    if (count > 0) subspaces.push_back({basis.middleCols(first, count), false});
    first = end;
  }
  subspaces.push_back({basis, true});
}

Matrix DctBasis(Index times, Index count) {
  const double angle = std::numbers::pi / static_cast<double>(times);
  const Matrix cosines = Matrix::NullaryExpr(times, std::min(times, count), [&](Index t, Index k) {
    return std::cos(angle * static_cast<double>(k) * (static_cast<double>(t) + 0.5));
  });
  return cosines.colwise().normalized();
}

// The curves are decomposed in two ways, and the two predictions are averaged. Cosines separate
// causes that act on different time scales, and principal components those with different shapes.
constexpr int kDecompositions = 2;
std::vector<Subspace> CosineAndPcaSubspaces(const Matrix& centred) {
  std::vector<Subspace> subspaces;
  AddSubspaces(DctBasis(centred.rows(), kCosineEnds.back()), kCosineEnds, subspaces);
  AddSubspaces(PrincipalComponents(centred, Vector::Ones(centred.rows()), kComponentEnds.back()),
               kComponentEnds, subspaces);
  return subspaces;
}

// Kriges the curves' projection on each subspace, and sums the predictions, each times `weight`.
absl::StatusOr<KrigedField> KrigeSubspaces(const std::vector<Term>& prior, const SiteSplit& sites,
                                           const Matrix& centred,
                                           const std::vector<Subspace>& subspaces, double weight,
                                           const Cancelled& cancelled) {
  std::vector<std::optional<absl::StatusOr<KrigedField>>> fields(subspaces.size());
  tbb::parallel_for(size_t{0}, subspaces.size(), [&](size_t i) {
    const Matrix part = subspaces[i].Project(centred);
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

// For each time, the factor that would have calibrated the leave-one-out variances: the average of
// that time's own factor and the factor over all times. Leave-one-out errors are optimistic,
// because the hyperparameters were fitted to the same sites, by about one site's worth for each
// hyperparameter.
Vector VarianceCalibration(const KrigedField& field, const Matrix& centred) {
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
  const Matrix known = locations(Eigen::indexing::all, sites.known);
  Indices nearest;
  for (const Index site : sites.wanted) {
    (known.colwise() - locations.col(site))
        .colwise()
        .squaredNorm()
        .minCoeff(&nearest.emplace_back());
  }
  return curves(Eigen::indexing::all, nearest);
}

// The curves of the other process, which is the secondary variable of cokriging. They are kriged at
// those known sites that lack them.
absl::StatusOr<Matrix> SecondaryCurves(const Network& network, int other, const Indices& known,
                                       const Cancelled& cancelled) {
  const Series& series = network.series[other];
  Matrix curves = series.values.array().isNaN().select(0, series.values);
  const Indices lacking = SetDifference(known, series.RecordedSites());
  CURVEGP_ASSIGN_OR_RETURN(const CurveBands kriged,
                           KrigeSites(network, other, lacking, SiteMethod::kCurves, cancelled));
  curves(Eigen::indexing::all, lacking) = kriged.mean;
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
  const SiteSplit sites{series.RecordedSites(), wanted};
  CURVEGP_RETURN_IF_ERROR(CheckLocations(network.locations, sites.known));
  const Matrix curves = series.values(Eigen::indexing::all, sites.known);
  if (method == SiteMethod::kNearest) {
    return CurveBands{.mean = NearestCurves(network.locations, sites, curves)};
  }
  SiteInputs inputs{network.locations, network.covariates};
  if (method == SiteMethod::kCoupled) {
    CURVEGP_ASSIGN_OR_RETURN(inputs.secondary,
                             SecondaryCurves(network, 1 - process, sites.known, cancelled));
  }
  const Vector mean = curves.rowwise().mean();
  const Matrix centred = curves.colwise() - mean;
  const bool whole = method == SiteMethod::kPerTime;
  CURVEGP_ASSIGN_OR_RETURN(const KrigedField field,
                           KrigeSubspaces(SitePrior(inputs, sites.known), sites, centred,
                                          whole ? std::vector<Subspace>{{Matrix(), true}}
                                                : CosineAndPcaSubspaces(centred),
                                          whole ? 1.0 : 1.0 / kDecompositions, cancelled));
  CurveBands bands{field.wanted.mean.colwise() + mean,
                   VarianceCalibration(field, centred).asDiagonal() * field.wanted.variance};
  if (bands.mean.allFinite() && bands.variance.allFinite()) return bands;
  return InvalidArgument("the prediction overflows. Check the sites' coordinates and covariates.");
}

}  // namespace curvegp
