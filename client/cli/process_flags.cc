#include "curvegp/client/cli/process_flags.h"

#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "fmt/format.h"
#include "fmt/ranges.h"

namespace curvegp::cli {
namespace {

CLI::Option* AddDerivativeNoise(CLI::App& command, v1::ProcessModel& model) {
  const std::string name = "--derivative-noise-variance";
  const auto set = [name, &model](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(text, absl::MaxSplits(':', 1));
      int order = 0;
      if (!absl::SimpleAtoi(parts.first, &order) ||
          !absl::SimpleAtod(parts.second, &(*model.mutable_derivative_noise_variances())[order])) {
        throw CLI::ValidationError(name, "write it as ORDER:VARIANCE, such as 1:0.01");
      }
    }
  };
  return command
      .add_option_function<std::vector<std::string>>(name, set,
                                                     "In its place, for one order; may be repeated")
      ->allow_extra_args(false)
      ->type_name("ORDER:V");
}

}  // namespace

void AddProcessFlags(CLI::App& command, v1::ProcessModel& model) {
  using Model = v1::ProcessModel;
  for (CLI::Option* option : {
           command
               .add_option("--kernel", *model.mutable_kernel(),
                           "se, matern32, matern52, rq, periodic, linear or poly, or such as\n"
                           "'linear + se(lengthscale=2) * periodic(period=0.5)'")
               ->default_str("matern52"),
           AddField(command, "--variance", model, &Model::set_variance, "The kernel's variance"),
           AddField(command, "--lengthscale", model, &Model::set_lengthscale, "Its length scale"),
           AddField(command, "--alpha", model, &Model::set_alpha, "The alpha of rq"),
           AddField(command, "--noise-variance", model, &Model::set_noise_variance,
                    "Of every observation without its own; 0 if they are exact"),
           AddDerivativeNoise(command, model),
           AddField(command, "--drift", model, &Model::set_drift_degree,
                    "Add an unknown polynomial of this degree")
               ->type_name("DEGREE"),
       }) {
    option->group("The model (what is left out is fitted to the observations)");
  }
}

std::string AsFlags(const v1::ProcessModel& model) {
  std::string flags = fmt::format("--kernel '{}'", model.kernel());
  const auto add = [&flags](bool is_set, std::string_view name, double value) {
    if (is_set) flags += fmt::format(" --{} {}", name, value);
  };
  add(model.has_variance(), "variance", model.variance());
  add(model.has_lengthscale(), "lengthscale", model.lengthscale());
  add(model.has_alpha(), "alpha", model.alpha());
  add(model.has_noise_variance(), "noise-variance", model.noise_variance());
  const auto& noises = model.derivative_noise_variances();
  for (const auto& [order, variance] : std::map<int, double>(noises.begin(), noises.end())) {
    flags += fmt::format(" --derivative-noise-variance {}:{}", order, variance);
  }
  add(model.has_drift_degree(), "drift", model.drift_degree());
  if (model.moving_time()) flags += " --moving-time";
  std::vector<std::string> rows;
  for (const v1::MatrixRow& row : model.coregion()) {
    rows.push_back(fmt::to_string(fmt::join(row.values(), ",")));
  }
  if (!rows.empty()) flags += fmt::format(" --coregion '{}'", fmt::join(rows, ";"));
  return flags;
}

CLI::Option* AddList(CLI::App& command, const std::string& name,
                     google::protobuf::RepeatedField<double>& list,
                     const std::string& description) {
  const auto append = [name, &list](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      for (const double number : ParseNumbers(name, text, ", \n")) list.Add(number);
    }
  };
  return command.add_option_function<std::vector<std::string>>(name, append, description)
      ->allow_extra_args(false);
}

std::vector<double> ParseNumbers(const std::string& option, const std::string& text,
                                 const std::string& separators) {
  std::vector<double> numbers;
  const std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(separators), absl::SkipWhitespace());
  for (const std::string& word : words) {
    if (!absl::SimpleAtod(word, &numbers.emplace_back())) {
      throw CLI::ValidationError(option, fmt::format("\"{}\" is not a number", word));
    }
  }
  if (numbers.empty()) throw CLI::ValidationError(option, "it needs numbers");
  return numbers;
}

}  // namespace curvegp::cli
