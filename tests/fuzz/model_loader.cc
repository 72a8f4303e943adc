// The model loader, past the checksum that would stop a fuzzer. What it accepts must be safe to
// use.
#include <cmath>
#include <cstdlib>

#include "curvegp/core/gp/blas.h"
#include "curvegp/core/store/model_file.h"
#include "google/protobuf/stubs/logging.h"

namespace curvegp {
namespace {

void Use(const Model& model) {
  Sample sample;
  for (const CurveInfo& curve : model.info().curves) {
    Curve& given = sample.curves.emplace_back(Curve{.name = curve.name});
    for (size_t i = 0; i < curve.grid.size(); ++i) given.values.push_back(2 + std::sin(i));
  }
  for (const std::string& name : model.info().covariates) sample.covariates[name] = 1;
  const absl::StatusOr<Prediction> prediction = model.Predict({&sample, 1}).value().at(0);
  if (prediction.ok()) {
    const size_t answers = prediction->estimates.size() + prediction->classifications.size() +
                           prediction->curves.size();
    if (answers != model.info().targets.size()) std::abort();
    for (const Estimate& estimate : prediction->estimates) {
      if (!std::isfinite(estimate.mean) || !std::isfinite(estimate.stddev)) std::abort();
    }
  }
  model.Explain().IgnoreError();
}

}  // namespace
}  // namespace curvegp

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const absl::Status blas = curvegp::PrepareBlas();
  const google::protobuf::LogSilencer silence;
  for (uint32_t format = 1; format <= curvegp::kFormatVersion; ++format) {
    const absl::StatusOr<curvegp::Model> model = curvegp::DecodeModelMessage({data, size}, format);
    if (model.ok()) curvegp::Use(*model);
  }
  return 0;
}
