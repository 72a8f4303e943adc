#include "curvegp/core/coupled/extrapolation.h"

#include <algorithm>
#include <cmath>

#include "fmt/format.h"

namespace curvegp {
namespace {

// A site may lie beyond the last known one by this share of their extent.
constexpr double kMaxOvershoot = 0.25;

// The region that some points, the columns of a matrix, take up.
class Cloud {
 public:
  explicit Cloud(const Matrix& points)
      : centre_(points.rowwise().mean()),
        centred_(points.colwise() - centre_),
        radius_(std::sqrt(centred_.colwise().squaredNorm().mean())),
        rounding_(1e-9 * centre_.norm()) {}

  // Judges along the line from the centre to `point`. The extent counts as at least the RMS radius,
  // or a site just beside a transect would lie outside it.
  bool Excludes(const Vector& point) const {
    const Vector offset = point - centre_;
    const Vector along = centred_.transpose() * offset.normalized();
    const double extent = std::max(along.maxCoeff() - along.minCoeff(), radius_);
    return offset.norm() - along.maxCoeff() > kMaxOvershoot * extent + rounding_;
  }

 private:
  Vector centre_;
  Matrix centred_;
  double radius_;
  double rounding_;
};

std::string CovariateReason(const Network& network, const Indices& known, Index site) {
  for (Index i = 0; i < network.covariates.rows(); ++i) {
    const Matrix values = network.covariates(Indices{i}, known);
    const double own = network.covariates(i, site);
    if (!Cloud(values).Excludes(Vector::Constant(1, own))) continue;
    const std::vector<std::string>& names = network.covariate_names;
    return fmt::format(
        "its {} is {:g} but the network's runs from {:g} to {:g}. Check it or add sites like it.",
        i < std::ssize(names) ? names[i] : "covariate", own, values.minCoeff(), values.maxCoeff());
  }
  return "";
}

}  // namespace

std::vector<std::string> ExtrapolationReasons(const Network& network, int process,
                                              const Indices& sites, const Matrix& predicted) {
  if (sites.empty()) return {};
  const Indices known = network.series[process].RecordedSites();
  const Cloud places(network.locations(Eigen::indexing::all, known));
  const Cloud curves(network.series[process].values(Eigen::indexing::all, known));
  std::vector<std::string> reasons;
  for (Index j = 0; j < std::ssize(sites); ++j) {
    std::string& reason = reasons.emplace_back(CovariateReason(network, known, sites[j]));
    if (places.Excludes(network.locations.col(sites[j]))) {
      reason = "the site lies far outside the network. Check its coordinates or add sites near it.";
    } else if (reason.empty() && curves.Excludes(predicted.col(j))) {
      // This catches the input that has no range of its own: the other process's curve.
      reason =
          "the predicted curve is far beyond the recorded ones. Check the site's other values.";
    }
  }
  return reasons;
}

}  // namespace curvegp
