#include "curvegp/core/models/features/projection.h"

namespace curvegp {

Index Projection::size() const { return Outputs(blocks.size()).first; }

Span Projection::Outputs(size_t block) const {
  Span outputs;
  for (size_t b = 0; b < block; ++b) outputs.first += blocks[b].scale.size();
  if (block < blocks.size()) outputs.size = blocks[block].scale.size();
  return outputs;
}

Matrix Projection::Project(const Matrix& inputs) const {
  Matrix features(size(), inputs.cols());
  Index first = 0;
  for (const Block& block : blocks) {
    auto outputs = features.middleRows(first, block.scale.size());
    first += block.scale.size();
    const auto raw = Rows(inputs, block.inputs);
    // Eigen vectorises these column by column, and not when they are written with colwise().
    if (block.weights) {
      Matrix centered(raw.rows(), raw.cols());
      for (Index j = 0; j < raw.cols(); ++j) centered.col(j) = raw.col(j) - block.center;
      block.weights->MultiplyInto(centered, outputs);
      for (Index j = 0; j < raw.cols(); ++j) outputs.col(j).array() *= block.scale.array();
    } else {
      for (Index j = 0; j < raw.cols(); ++j) {
        outputs.col(j) = (raw.col(j) - block.center).cwiseProduct(block.scale);
      }
    }
  }
  return features;
}

Projection Projection::Scaled(const Vector& factors) const {
  Projection scaled = *this;
  for (size_t b = 0; b < blocks.size(); ++b) {
    scaled.blocks[b].scale.array() *= Rows(factors, Outputs(b)).array();
  }
  return scaled;
}

}  // namespace curvegp
