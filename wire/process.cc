#include "curvegp/wire/process.h"

#include <algorithm>
#include <utility>

#include "curvegp/core/status.h"

namespace curvegp::wire {
namespace {

bool IsLone(const KernelExpression& kernel) { return kernel.size() == 1 && kernel[0].size() == 1; }

absl::Status Set(std::string_view name, std::optional<double> value, KernelExpression& kernel) {
  if (!value) return absl::OkStatus();
  if (!IsLone(kernel)) {
    return InvalidArgument(
        "in a sum or product, each kernel takes its own {0} in brackets, such as se({0}=2)", name);
  }
  KernelFactor& factor = kernel[0][0];
  const std::vector<Hyperparameter> all = Hyperparameters(factor.kind);
  const auto found = std::ranges::find(all, name, &Hyperparameter::name);
  if (found == all.end()) {
    return InvalidArgument("the {} kernel has no {}", Name(factor.kind), name);
  }
  if (factor.*found->value) return InvalidArgument("the kernel's {} is given twice", name);
  factor.*found->value = value;
  return absl::OkStatus();
}

absl::StatusOr<Matrix> ToMatrix(const google::protobuf::RepeatedPtrField<v1::MatrixRow>& rows) {
  for (int i = 0; i < rows.size(); ++i) {
    if (rows[i].values_size() == rows.size()) continue;
    return InvalidArgument(
        "the coregionalisation matrix must be square, but has {} rows, and {} entries in row {}",
        rows.size(), rows[i].values_size(), i + 1);
  }
  return Matrix(Matrix::NullaryExpr(rows.size(), rows.size(), [&](Index i, Index j) {
    return rows[static_cast<int>(i)].values(static_cast<int>(j));
  }));
}

}  // namespace

absl::StatusOr<TimeModel> FromMessage(const v1::ProcessModel& message) {
  TimeModel model{.noise_variance = If(message.has_noise_variance(), message.noise_variance())};
  CURVEGP_ASSIGN_OR_RETURN(model.kernel,
                           ParseKernel(message.kernel().empty() ? "matern52" : message.kernel()));
  for (const auto& [name, value] :
       {std::pair("variance", If(message.has_variance(), message.variance())),
        std::pair("lengthscale", If(message.has_lengthscale(), message.lengthscale())),
        std::pair("alpha", If(message.has_alpha(), message.alpha()))}) {
    CURVEGP_RETURN_IF_ERROR(Set(name, value, model.kernel));
  }
  if (!message.coregion().empty()) {
    CURVEGP_ASSIGN_OR_RETURN(model.coregion, ToMatrix(message.coregion()));
  }
  if (message.has_drift_degree()) model.drift_degree = message.drift_degree();
  model.derivative_noise_variances.insert(message.derivative_noise_variances().begin(),
                                          message.derivative_noise_variances().end());
  model.moving_time = message.moving_time();
  return model;
}

absl::StatusOr<std::vector<Observation>> FromMessages(
    const google::protobuf::RepeatedPtrField<v1::Observation>& messages) {
  if (messages.empty()) return std::vector<Observation>();
  CURVEGP_RETURN_IF_ERROR(CheckObservationCount(messages.size(), messages[0].values_size()));
  std::vector<Observation> observations;
  for (const v1::Observation& message : messages) {
    observations.push_back(
        {.time = message.t(),
         .order = message.order(),
         .values = AsVector(ToList(message.values())),
         .noise_variance = If(message.has_noise_variance(), message.noise_variance())});
  }
  return observations;
}

void ToMessage(const TimeModel& model, v1::ProcessModel& message) {
  KernelExpression kernel = model.kernel;
  if (IsLone(kernel)) {
    KernelFactor& factor = kernel[0][0];
    if (const auto value = std::exchange(factor.variance, {})) message.set_variance(*value);
    if (const auto value = std::exchange(factor.lengthscale, {})) message.set_lengthscale(*value);
    if (const auto value = std::exchange(factor.alpha, {})) message.set_alpha(*value);
  }
  message.set_kernel(ToString(kernel));
  if (model.coregion) {
    for (const auto row : model.coregion->rowwise()) {
      message.add_coregion()->mutable_values()->Add(row.begin(), row.end());
    }
  }
  if (model.noise_variance) message.set_noise_variance(*model.noise_variance);
  if (model.drift_degree) message.set_drift_degree(*model.drift_degree);
  for (const auto& [order, variance] : model.derivative_noise_variances) {
    (*message.mutable_derivative_noise_variances())[order] = variance;
  }
  message.set_moving_time(model.moving_time);
}

}  // namespace curvegp::wire
