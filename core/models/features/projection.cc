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
    if (block.weights) {
      block.weights->MultiplyInto(Rows(inputs, block.inputs).colwise() - block.center, outputs);
    } else {
      outputs = Rows(inputs, block.inputs).colwise() - block.center;
    }
    outputs.array().colwise() *= block.scale.array();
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
