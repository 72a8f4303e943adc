#include "curvegp/wire/inference/outputs.h"

#include <algorithm>
#include <array>

#include "curvegp/core/status.h"
#include "curvegp/wire/inference/tensors.h"
#include "fmt/ranges.h"

namespace curvegp::wire {
namespace {

using Contents = inference::InferTensorContents;
using Doubles = google::protobuf::RepeatedField<double>;

// What an output has for each sample: one value, or a row of them.
enum class Width { kOne, kColumns, kClasses };

struct Output {
  std::string_view name;
  std::string_view datatype;
  Width width;
  void (*append)(const ModelInfo& info, const v1::Prediction& prediction, Contents& contents);
};

template <double (v1::Estimate::*kNumber)() const,
          const Doubles& (v1::CurveEstimate::*kCurve)() const>
constexpr Output PerColumn(std::string_view name) {
  return {name, "FP64", Width::kColumns,
          [](const ModelInfo&, const v1::Prediction& prediction, Contents& contents) {
            for (const v1::TargetPrediction& target : prediction.targets()) {
              if (target.has_curve()) {
                contents.mutable_fp64_contents()->MergeFrom((target.curve().*kCurve)());
              } else {
                contents.add_fp64_contents((target.estimate().*kNumber)());
              }
            }
          }};
}

template <double (v1::Novelty::*kField)() const>
constexpr Output PerSample(std::string_view name) {
  return {name, "FP64", Width::kOne,
          [](const ModelInfo&, const v1::Prediction& prediction, Contents& contents) {
            contents.add_fp64_contents((prediction.novelty().*kField)());
          }};
}

void AppendLabels(const ModelInfo&, const v1::Prediction& prediction, Contents& contents) {
  for (const v1::TargetPrediction& target : prediction.targets()) {
    contents.add_bytes_contents(target.classification().label());
  }
}

void AppendProbability(const ModelInfo&, const v1::Prediction& prediction, Contents& contents) {
  for (const v1::TargetPrediction& target : prediction.targets()) {
    const v1::Classification& answer = target.classification();
    contents.add_fp64_contents(answer.probabilities().at(answer.label()));
  }
}

void AppendProbabilities(const ModelInfo& info, const v1::Prediction& prediction,
                         Contents& contents) {
  for (int t = 0; const TargetInfo& target : info.targets) {
    const auto& probabilities = prediction.targets(t++).classification().probabilities();
    for (const std::string& label : target.classes)
      contents.add_fp64_contents(probabilities.at(label));
  }
}

void AppendClasses(const ModelInfo& info, const v1::Prediction&, Contents& contents) {
  for (const TargetInfo& target : info.targets) {
    for (const std::string& label : target.classes) contents.add_bytes_contents(label);
  }
}

constexpr std::array kEstimateOutputs = {
    PerColumn<&v1::Estimate::mean, &v1::CurveEstimate::mean>("mean"),
    PerColumn<&v1::Estimate::stddev, &v1::CurveEstimate::stddev>("stddev"),
    PerColumn<&v1::Estimate::lower, &v1::CurveEstimate::lower>("lower"),
    PerColumn<&v1::Estimate::upper, &v1::CurveEstimate::upper>("upper"),
    PerColumn<&v1::Estimate::latent_stddev, &v1::CurveEstimate::latent_stddev>("latent_stddev"),
};

constexpr std::array kClassOutputs = {
    Output{"label", "BYTES", Width::kColumns, AppendLabels},
    Output{"probability", "FP64", Width::kColumns, AppendProbability},
    Output{"classes", "BYTES", Width::kClasses, AppendClasses},
    Output{"probabilities", "FP64", Width::kClasses, AppendProbabilities},
};

constexpr std::array kNoveltyOutputs = {
    Output{"outlier", "BOOL", Width::kOne,
           [](const ModelInfo&, const v1::Prediction& prediction, Contents& contents) {
             contents.add_bool_contents(prediction.novelty().outlier());
           }},
    PerSample<&v1::Novelty::t2>("t2"),
    PerSample<&v1::Novelty::q>("q"),
    Output{"note", "BYTES", Width::kOne,
           [](const ModelInfo&, const v1::Prediction& prediction, Contents& contents) {
             contents.add_bytes_contents(prediction.novelty().reason());
           }},
};

std::vector<Output> OutputsOf(const ModelInfo& info) {
  std::vector<Output> outputs(kEstimateOutputs.begin(), kEstimateOutputs.end());
  if (info.targets.front().kind == TargetKind::kClass) {
    outputs.assign(kClassOutputs.begin(), kClassOutputs.end());
  }
  outputs.insert(outputs.end(), kNoveltyOutputs.begin(), kNoveltyOutputs.end());
  return outputs;
}

// A target has one column, and a curve one for each of its points.
std::string ColumnNames(const ModelInfo& info) {
  std::vector<std::string> names;
  for (const TargetInfo& target : info.targets) {
    if (target.grid.empty()) names.push_back(target.name);
    for (const double position : target.grid.positions())
      names.push_back(PointName(target.name, position));
  }
  return fmt::to_string(fmt::join(names, ","));
}

template <typename Tensor>
void Declare(const Output& output, const ModelInfo& info, int64_t samples, Tensor& tensor) {
  tensor.set_name(std::string(output.name));
  tensor.set_datatype(std::string(output.datatype));
  tensor.add_shape(samples);
  if (output.width == Width::kOne) return;
  size_t width = 0;
  for (const TargetInfo& target : info.targets) {
    width += output.width == Width::kClasses ? target.classes.size()
                                             : std::max<size_t>(target.grid.size(), 1);
  }
  tensor.add_shape(static_cast<int64_t>(width));
}

absl::StatusOr<std::vector<Output>> Chosen(const ModelInfo& info,
                                           const inference::ModelInferRequest& request) {
  std::vector<Output> outputs = OutputsOf(info);
  if (request.outputs().empty()) return outputs;
  std::vector<Output> chosen;
  for (const auto& wanted : request.outputs()) {
    const auto output = std::ranges::find(outputs, wanted.name(), &Output::name);
    if (output == outputs.end()) {
      std::vector<std::string_view> names;
      for (const Output& known : outputs) names.push_back(known.name);
      return InvalidArgument("the model has no output \"{}\". It gives: {}", wanted.name(),
                             fmt::join(names, ","));
    }
    if (std::ranges::count(chosen, output->name, &Output::name) == 0) chosen.push_back(*output);
  }
  return chosen;
}

}  // namespace

void DescribeOutputs(const ModelInfo& info, inference::ModelMetadataResponse& metadata) {
  for (const Output& output : OutputsOf(info)) Declare(output, info, -1, *metadata.add_outputs());
  (*metadata.mutable_properties())["targets"] = ColumnNames(info);
}

absl::Status ToTensors(const ModelInfo& info, const inference::ModelInferRequest& request,
                       const v1::PredictResponse& answers,
                       inference::ModelInferResponse& response) {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Output> chosen, Chosen(info, request));
  for (int i = 0; i < answers.results_size(); ++i) {
    if (!answers.results(i).has_error()) continue;
    const v1::Failure& error = answers.results(i).error();
    return Error(static_cast<absl::StatusCode>(error.code()), "the sample at index {}: {}", i,
                 error.message());
  }
  response.set_id(request.id());
  response.set_model_name(answers.model().name());
  response.set_model_version(answers.model().version());
  auto& parameters = *response.mutable_parameters();
  parameters["fingerprint"].set_string_param(answers.model().fingerprint());
  parameters["targets"].set_string_param(ColumnNames(info));
  for (const Output& output : chosen) {
    OutputTensor& tensor = *response.add_outputs();
    Declare(output, info, answers.results_size(), tensor);
    // An arena would keep every array that a growing tensor leaves behind.
    Contents contents;
    std::string* raw =
        request.raw_input_contents().empty() ? nullptr : response.add_raw_output_contents();
    for (const v1::SampleResult& result : answers.results()) {
      output.append(info, result.prediction(), contents);
      if (raw == nullptr) continue;
      AppendRawContents(contents, *raw);
      contents.Clear();
    }
    if (raw == nullptr) *tensor.mutable_contents() = contents;
  }
  return absl::OkStatus();
}

}  // namespace curvegp::wire
