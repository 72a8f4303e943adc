#include "curvegp/core/gp/relevance.h"

namespace curvegp {

Vector Relevance::Scales(const VectorView& parameters) const {
  Vector logarithms = Vector::Zero(base_.size());
  for (Index j = 0; j < parameters.size(); ++j) {
    const Control& control = controls_[j];
    logarithms.segment(control.first, control.effect.size()) += parameters[j] * control.effect;
  }
  return base_.cwiseProduct(logarithms.array().exp().matrix()).normalized();
}

std::vector<Parameter> Relevance::Parameters() const {
  std::vector<Parameter> parameters;
  for (const Control& control : controls_) parameters.push_back(control.parameter);
  return parameters;
}

Warp::Output Relevance::Apply(const VectorView& parameters, const Matrix& inputs) const {
  const Vector scales = Scales(parameters);
  const auto pullback = [this, scales, &inputs](const Matrix& by_features) -> Vector {
    Vector by_log_scale = by_features.cwiseProduct(inputs).rowwise().sum().cwiseProduct(scales);
    by_log_scale -= by_log_scale.sum() * scales.cwiseAbs2();
    return Vector::NullaryExpr(std::ssize(controls_), [&](Index j) {
      const Control& control = controls_[j];
      return control.effect.dot(by_log_scale.segment(control.first, control.effect.size()));
    });
  };
  return {scales.asDiagonal() * inputs, pullback};
}

}  // namespace curvegp
