#include "curvegp/wire/inference/inputs.h"

#include <algorithm>
#include <map>

#include "absl/strings/numbers.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/inference/tensors.h"
#include "curvegp/wire/limits.h"
#include "curvegp/wire/predict_demand.h"
#include "fmt/ranges.h"

namespace curvegp::wire {
namespace {

constexpr char kGridSuffix[] = "_grid";

std::string TensorName(const CurveInfo& curve) { return curve.name.empty() ? "curve" : curve.name; }
std::string GridName(const CurveInfo& curve) { return TensorName(curve) + kGridSuffix; }

std::vector<std::string> RequiredInputs(const ModelInfo& info) {
  std::vector<std::string> names;
  for (const CurveInfo& curve : info.curves) names.push_back(TensorName(curve));
  names.insert(names.end(), info.covariates.begin(), info.covariates.end());
  return names;
}

// A tensor of one dimension is one row.
struct Table {
  size_t rows = 0;
  size_t columns = 0;
  std::vector<double> numbers = {};
};
using Tables = std::map<std::string, Table>;

absl::StatusOr<Table> ReadTable(const inference::ModelInferRequest& request, int index) {
  const auto& shape = request.inputs(index).shape();
  if (shape.size() > 2) {
    return InvalidArgument("the shape has {} dimensions. Send [samples, points].", shape.size());
  }
  Table table = {.rows = shape.size() == 2 ? static_cast<size_t>(shape[0]) : 1,
                 .columns = shape.empty() ? 1 : static_cast<size_t>(*shape.rbegin())};
  CURVEGP_ASSIGN_OR_RETURN(table.numbers, ReadNumbers(request, index));
  return table;
}

absl::StatusOr<Tables> ReadTables(const ModelInfo& info,
                                  const inference::ModelInferRequest& request) {
  const std::vector<std::string> required = RequiredInputs(info);
  // Generic clients make up a name, such as "input-0", for a model's only input.
  const bool lone = required.size() == 1 && request.inputs_size() == 1;
  Tables tables;
  for (int i = 0; i < request.inputs_size(); ++i) {
    const std::string& name = lone ? required.front() : request.inputs(i).name();
    const auto is_its_grid = [&](const CurveInfo& curve) { return GridName(curve) == name; };
    if (std::ranges::count(required, name) == 0 && std::ranges::none_of(info.curves, is_its_grid)) {
      return InvalidArgument("the model has no input \"{}\". It takes: {}", name,
                             fmt::join(required, ", "));
    }
    absl::StatusOr<Table> table = ReadTable(request, i);
    if (!table.ok()) return Within(fmt::format("input \"{}\"", name), table.status());
    if (!tables.emplace(name, *std::move(table)).second) {
      return InvalidArgument("input \"{}\" is given twice", name);
    }
  }
  for (const std::string& name : info.covariates) {
    if (!tables.contains(name)) return InvalidArgument("input \"{}\" is missing", name);
  }
  return tables;
}

absl::Status AddCurve(const CurveInfo& info, const Tables& tables, v1::PredictRequest& batch) {
  const Table& values = tables.at(TensorName(info));
  if (values.rows != static_cast<size_t>(batch.samples_size())) {
    return InvalidArgument("input \"{}\" has {} samples, but the first curve has {}",
                           TensorName(info), values.rows, batch.samples_size());
  }
  const auto found = tables.find(GridName(info));
  const Table* grid = found == tables.end() ? nullptr : &found->second;
  if (grid && (grid->columns != values.columns || (grid->rows != 1 && grid->rows != values.rows))) {
    return InvalidArgument("input \"{}\" must have the shape [{}] or [{}, {}]", GridName(info),
                           values.columns, values.rows, values.columns);
  }
  const auto copy_row = [](const Table& table, size_t row, auto* field) {
    const double* begin = table.numbers.data() + (table.rows == 1 ? 0 : row) * table.columns;
    field->Add(begin, begin + table.columns);
  };
  for (size_t row = 0; row < values.rows; ++row) {
    v1::Curve& curve = *batch.mutable_samples(static_cast<int>(row))->add_curves();
    curve.set_name(info.name);
    copy_row(values, row, curve.mutable_values());
    if (grid) copy_row(*grid, row, curve.mutable_grid());
  }
  return absl::OkStatus();
}

absl::Status AddCovariate(const std::string& name, const Table& table, v1::PredictRequest& batch) {
  if (table.numbers.size() != static_cast<size_t>(batch.samples_size())) {
    return InvalidArgument("input \"{}\" has {} values for {} samples", name, table.numbers.size(),
                           batch.samples_size());
  }
  for (int i = 0; i < batch.samples_size(); ++i) {
    (*batch.mutable_samples(i)->mutable_covariates())[name] = table.numbers[i];
  }
  return absl::OkStatus();
}

absl::StatusOr<double> Level(const inference::ModelInferRequest& request) {
  const auto found = request.parameters().find("level");
  if (found == request.parameters().end()) return kDefaultLevel;
  double level = found->second.double_param();
  // Some clients can send only integers and strings.
  const bool readable =
      !found->second.has_string_param() || absl::SimpleAtod(found->second.string_param(), &level);
  if (readable && level > 0 && level < 1) return level;
  return InvalidArgument("the parameter \"level\" must be a number between 0 and 1");
}

// Tensors have no ids, so samples go by the request's, with their index if there are several.
std::string SampleId(const inference::ModelInferRequest& request, size_t index, size_t samples) {
  return samples == 1 ? request.id() : fmt::format("{}[{}]", request.id(), index);
}

size_t IdBytes(const inference::ModelInferRequest& request) { return request.id().size() + 8; }

// Tries the request's grids on the model. Samples with a grid each are taken to be partial.
bool MayImpute(const Model& model, const inference::ModelInferRequest& request) {
  const ModelInfo& info = model.info();
  Sample probe;
  for (const std::string& name : info.covariates) probe.covariates[name] = 0;
  for (const CurveInfo& curve : info.curves) {
    const auto& inputs = request.inputs();
    const auto find = [&](const std::string& name) {
      return std::ranges::find(inputs, name, &InputTensor::name);
    };
    if (info.curves.size() > 1 && find(TensorName(curve)) == inputs.end()) return true;
    Curve& probed = probe.curves.emplace_back(Curve{.name = curve.name});
    if (const auto grid = find(GridName(curve)); grid != inputs.end()) {
      const size_t count = ElementCount(*grid).value_or(0);
      if (count > kMaxPointsPerCurve || (grid->shape_size() == 2 && grid->shape(0) > 1))
        return true;
      probed.grid = Grid(ReadNumbers(request, static_cast<int>(grid - inputs.begin()))
                             .value_or(std::vector<double>()));
    }
    probed.values.resize(probed.grid.empty() ? curve.grid.size() : probed.grid.size());
  }
  return model.Imputes(probe);
}

}  // namespace

void DescribeInputs(const ModelInfo& info, inference::ModelMetadataResponse& metadata) {
  const std::vector<std::string> names = RequiredInputs(info);
  for (size_t i = 0; i < names.size(); ++i) {
    auto& input = *metadata.add_inputs();
    input.set_name(names[i]);
    input.set_datatype("FP64");
    input.add_shape(-1);
    input.add_shape(i < info.curves.size() ? std::ssize(info.curves[i].grid.positions()) : 1);
  }
}

Demand InferDemand(const Model& model, const inference::ModelInferRequest& request) {
  const size_t bytes = request.ByteSizeLong();
  size_t samples = 1;
  size_t elements = 0;
  for (const InputTensor& input : request.inputs()) {
    // A shape that the request is too short to fill is refused.
    const size_t count = ElementCount(input).value_or(bytes + 1);
    if (count > bytes) return {.work = bytes, .working_bytes = sizeof(double) * bytes};
    if (input.shape_size() == 2) samples = std::max(samples, static_cast<size_t>(input.shape(0)));
    elements += count;
  }
  Demand demand =
      BatchDemand(model, samples, elements / samples, IdBytes(request), MayImpute(model, request));
  // The numbers are copied into tables, and then into samples that each get their grid.
  demand.working_bytes +=
      3 * sizeof(double) * elements +
      std::min(samples, kMaxSamples) * (IdBytes(request) + 256 * request.inputs_size());
  // The answers are held once more, as tensors.
  demand.working_bytes += 3 * demand.answer_bytes / 2;
  return demand;
}

absl::Status FromTensors(const ModelInfo& info, const inference::ModelInferRequest& request,
                         v1::PredictRequest& batch) {
  CURVEGP_ASSIGN_OR_RETURN(const double level, Level(request));
  batch.set_level(level);
  CURVEGP_ASSIGN_OR_RETURN(const Tables tables, ReadTables(info, request));
  // One of several curves may be left out, as long as its grid is too.
  const auto given = [&](const CurveInfo& curve) { return tables.contains(TensorName(curve)); };
  const auto first = std::ranges::find_if(info.curves, given);
  for (const CurveInfo& curve : info.curves) {
    if (given(curve) || (first != info.curves.end() && !tables.contains(GridName(curve)))) continue;
    return InvalidArgument("input \"{}\" is missing", TensorName(curve));
  }
  const size_t samples = tables.at(TensorName(*first)).rows;
  CURVEGP_RETURN_IF_ERROR(CheckBatchSize(samples));
  for (size_t i = 0; i < samples; ++i) batch.add_samples()->set_id(SampleId(request, i, samples));
  for (const CurveInfo& curve : info.curves) {
    if (given(curve)) CURVEGP_RETURN_IF_ERROR(AddCurve(curve, tables, batch));
  }
  for (const std::string& name : info.covariates) {
    CURVEGP_RETURN_IF_ERROR(AddCovariate(name, tables.at(name), batch));
  }
  return absl::OkStatus();
}

}  // namespace curvegp::wire
