#include "curvegp/wire/inference/outputs.h"

#include <algorithm>
#include <array>

#include "curvegp/core/status.h"
#include "curvegp/wire/inference/tensors.h"

namespace curvegp::wire {
namespace {

using Contents = inference::InferTensorContents;

struct Output {
  std::string_view name;
  std::string_view datatype;
  bool per_target;
  void (*append)(const v1::Prediction& prediction, Contents& contents);
};

template <double (v1::Estimate::*kField)() const>
constexpr Output PerTarget(std::string_view name) {
  return {name, "FP64", true, [](const v1::Prediction& prediction, Contents& contents) {
            for (const v1::TargetPrediction& target : prediction.targets()) {
              contents.add_fp64_contents((target.estimate().*kField)());
            }
          }};
}

template <double (v1::Novelty::*kField)() const>
constexpr Output PerSample(std::string_view name) {
  return {name, "FP64", false, [](const v1::Prediction& prediction, Contents& contents) {
            contents.add_fp64_contents((prediction.novelty().*kField)());
          }};
}

constexpr std::array kOutputs = {
    PerTarget<&v1::Estimate::mean>("mean"),
    PerTarget<&v1::Estimate::stddev>("stddev"),
    PerTarget<&v1::Estimate::lower>("lower"),
    PerTarget<&v1::Estimate::upper>("upper"),
    PerTarget<&v1::Estimate::latent_stddev>("latent_stddev"),
    Output{"outlier", "BOOL", false,
           [](const v1::Prediction& prediction, Contents& contents) {
             contents.add_bool_contents(prediction.novelty().outlier());
           }},
    PerSample<&v1::Novelty::t2>("t2"),
    PerSample<&v1::Novelty::q>("q"),
    Output{"note", "BYTES", false,
           [](const v1::Prediction& prediction, Contents& contents) {
             contents.add_bytes_contents(prediction.novelty().reason());
           }},
};

template <typename Tensor>
void Declare(const Output& output, const ModelInfo& info, int64_t samples, Tensor& tensor) {
  tensor.set_name(std::string(output.name));
  tensor.set_datatype(std::string(output.datatype));
  tensor.add_shape(samples);
  if (output.per_target) tensor.add_shape(std::ssize(info.targets));
}

template <typename Range>
std::string JoinNames(const Range& range) {
  std::vector<std::string_view> names;
  for (const auto& element : range) names.push_back(element.name);
  return fmt::to_string(fmt::join(names, ","));
}

absl::StatusOr<std::vector<const Output*>> Chosen(const inference::ModelInferRequest& request) {
  std::vector<const Output*> chosen;
  for (const auto& wanted : request.outputs()) {
    const Output* output = std::ranges::find(kOutputs, wanted.name(), &Output::name);
    if (output == kOutputs.end()) {
      return InvalidArgument("the model has no output \"{}\". It gives: {}", wanted.name(),
                             JoinNames(kOutputs));
    }
    if (std::ranges::count(chosen, output) == 0) chosen.push_back(output);
  }
  if (chosen.empty()) {
    for (const Output& output : kOutputs) chosen.push_back(&output);
  }
  return chosen;
}

}  // namespace

void DescribeOutputs(const ModelInfo& info, inference::ModelMetadataResponse& metadata) {
  for (const Output& output : kOutputs) Declare(output, info, -1, *metadata.add_outputs());
  (*metadata.mutable_properties())["targets"] = JoinNames(info.targets);
}

absl::Status ToTensors(const ModelInfo& info, const inference::ModelInferRequest& request,
                       const v1::PredictResponse& answers,
                       inference::ModelInferResponse& response) {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<const Output*> chosen, Chosen(request));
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
  parameters["targets"].set_string_param(JoinNames(info.targets));
  for (const Output* output : chosen) {
    OutputTensor& tensor = *response.add_outputs();
    Declare(*output, info, answers.results_size(), tensor);
    for (const v1::SampleResult& result : answers.results()) {
      output->append(result.prediction(), *tensor.mutable_contents());
    }
    if (!request.raw_input_contents().empty()) {
      response.add_raw_output_contents(RawContents(tensor));
      tensor.clear_contents();
    }
  }
  return absl::OkStatus();
}

}  // namespace curvegp::wire
