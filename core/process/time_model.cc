#include "curvegp/core/process/time_model.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "curvegp/core/process/time_kernel.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status CheckNoise(std::optional<double> variance) {
  if (!variance || (std::isfinite(*variance) && *variance >= 0)) return absl::OkStatus();
  return InvalidArgument("the noise variance is {}, but must be zero or more", *variance);
}

absl::Status CheckCoregion(const Matrix& coregion) {
  if (coregion.size() == 0 || coregion.rows() != coregion.cols()) {
    return InvalidArgument("the coregionalisation matrix is {} by {}, but must be square",
                           coregion.rows(), coregion.cols());
  }
  if (!coregion.allFinite() || coregion.isZero(0)) {
    return InvalidArgument("the coregionalisation matrix must be finite, and not all zero");
  }
  if (!coregion.isApprox(coregion.transpose(), 1e-9)) {
    return InvalidArgument("the coregionalisation matrix must be symmetric");
  }
  return absl::OkStatus();
}

absl::Status CheckObservation(const Observation& observation, const TimeModel& model,
                              Index outputs) {
  if (observation.values.size() == 0) return InvalidArgument("it has no value");
  if (observation.values.size() != outputs) {
    return InvalidArgument("it has {} values, but {} is for {}", observation.values.size(),
                           model.coregion ? "the coregionalisation matrix" : "the first", outputs);
  }
  if (!std::isfinite(observation.time) || !observation.values.allFinite()) {
    return InvalidArgument("its time and values must be finite");
  }
  CURVEGP_RETURN_IF_ERROR(CheckOrder(model.kernel, observation.order));
  return CheckNoise(observation.noise_variance);
}

}  // namespace

std::optional<double> TimeModel::NoiseVariance(int order) const {
  const auto own = derivative_noise_variances.find(order);
  return own == derivative_noise_variances.end() ? noise_variance : own->second;
}

absl::Status CheckObservationCount(Index observations, Index outputs) {
  if (outputs > kMaxOutputs) {
    return InvalidArgument("{} outputs are more than the limit of {}", outputs, kMaxOutputs);
  }
  const Index limit = std::min(kMaxObservations, kMaxObservedValues / std::max<Index>(outputs, 1));
  if (observations <= limit) return absl::OkStatus();
  return InvalidArgument("there are more observations than the limit of {}. Thin or split them.",
                         limit);
}

absl::Status Validate(const TimeModel& model, std::span<const Observation> observations) {
  if (model.coregion) CURVEGP_RETURN_IF_ERROR(CheckCoregion(*model.coregion));
  const Index outputs = CountOutputs(model, observations);
  CURVEGP_RETURN_IF_ERROR(CheckObservationCount(std::ssize(observations), outputs));
  CURVEGP_RETURN_IF_ERROR(CheckNoise(model.noise_variance));
  for (const auto& [order, variance] : model.derivative_noise_variances) {
    if (order < 1 || order > kMaxDerivativeOrder) {
      return InvalidArgument("a derivative's noise variance needs an order from 1 to {}, not {}",
                             kMaxDerivativeOrder, order);
    }
    CURVEGP_RETURN_IF_ERROR(CheckNoise(variance));
  }
  if (model.drift_degree && (*model.drift_degree < 0 || *model.drift_degree > kMaxDriftDegree)) {
    return InvalidArgument("the drift's degree is {}, but must be from 0 to {}",
                           *model.drift_degree, kMaxDriftDegree);
  }
  for (size_t i = 0; i < observations.size(); ++i) {
    const absl::Status status = CheckObservation(observations[i], model, outputs);
    if (!status.ok()) return Within(fmt::format("observation {}", i + 1), status);
  }
  return absl::OkStatus();
}

Index CountOutputs(const TimeModel& model, std::span<const Observation> observations) {
  if (model.coregion) return model.coregion->rows();
  return observations.empty() ? 1 : observations.front().values.size();
}

absl::StatusOr<Eigenpairs> Axes(const TimeModel& model) {
  Matrix shifted = model.coregion.value_or(Matrix::Ones(1, 1));
  const Index outputs = shifted.rows();
  // Lifts the eigenvalues that are zero, but for rounding, over the cutoff.
  const double shift = 1e-9 * shifted.cwiseAbs().maxCoeff();
  shifted.diagonal().array() += shift;
  Eigenpairs axes = LeadingEigenpairs(std::move(shifted), outputs, 0);
  if (axes.values.size() < outputs) {
    return InvalidArgument(
        "the coregionalisation matrix is not positive semi-definite: it implies a negative "
        "variance, or a correlation beyond 1");
  }
  axes.values = (axes.values.array() - shift).max(0);
  return axes;
}

KernelExpression WithoutSpareVariances(KernelExpression kernel) {
  for (KernelProduct& product : kernel) {
    bool has_variance = std::ranges::any_of(
        product, [](const KernelFactor& factor) { return factor.variance.has_value(); });
    for (KernelFactor& factor : product) {
      if (has_variance && !factor.variance) factor.variance = 1;
      has_variance = true;
    }
  }
  return kernel;
}

std::vector<OpenSetting> OpenSettings(KernelExpression& kernel) {
  std::vector<OpenSetting> open;
  for (KernelProduct& product : kernel) {
    const KernelProduct filled = WithoutSpareVariances({product}).front();
    for (size_t i = 0; i < product.size(); ++i) {
      for (const Hyperparameter& hyperparameter : Hyperparameters(product[i].kind)) {
        if (!(filled[i].*hyperparameter.value)) open.push_back({&product[i], hyperparameter});
      }
    }
  }
  return open;
}

std::vector<int> OrdersWithOpenNoise(const TimeModel& model,
                                     std::span<const Observation> observations) {
  std::set<int> orders;
  for (const Observation& row : observations) {
    if (!row.noise_variance && !model.NoiseVariance(row.order)) orders.insert(row.order);
  }
  return {orders.begin(), orders.end()};
}

bool HasOpenCoregion(const TimeModel& model, std::span<const Observation> observations) {
  return !model.coregion && CountOutputs(model, observations) > 1;
}

bool IsOpen(const TimeModel& model, std::span<const Observation> observations) {
  KernelExpression kernel = model.kernel;
  return !OpenSettings(kernel).empty() || !OrdersWithOpenNoise(model, observations).empty() ||
         HasOpenCoregion(model, observations);
}

}  // namespace curvegp
