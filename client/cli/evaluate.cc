#include "curvegp/core/analysis/evaluate.h"

#include <cerrno>
#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/evaluation_output.h"
#include "curvegp/client/cli/output_file.h"
#include "curvegp/client/cli/progress_bar.h"
#include "curvegp/client/cli/training_flags.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

struct EvaluateFlags {
  TrainingFlags training;
  int folds = 10;
  bool leave_one_out = false;
  std::vector<std::string> test;
  std::string predictions;
  bool json = false;
};

absl::Status WritePredictions(const Evaluation& evaluation, const Dataset& tested,
                              const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "w");
  if (file == nullptr) return absl::ErrnoToStatus(errno, "cannot write " + path);
  WriteOutcomes(evaluation, tested, file);
  const bool failed = std::ferror(file) != 0;
  if (std::fclose(file) != 0 || failed) return absl::ErrnoToStatus(errno, "cannot write " + path);
  return absl::OkStatus();
}

absl::StatusOr<Evaluation> Evaluate(const EvaluateFlags& flags, const Dataset& data,
                                    const Dataset& test) {
  const ProgressBar bar("evaluating");
  TrainOptions options = flags.training.options;
  options.progress = [&](double share) { bar.Show(share); };
  if (!flags.test.empty()) return TrainAndTest(data, test, options);
  return CrossValidate(data, options, flags.leave_one_out ? 0 : flags.folds);
}

absl::Status Run(const EvaluateFlags& flags) {
  const TrainingFlags& training = flags.training;
  CURVEGP_RETURN_IF_ERROR(CheckNotAnInput(flags.predictions, training.Inputs()));
  CURVEGP_RETURN_IF_ERROR(CheckNotAnInput(flags.predictions, flags.test));
  CURVEGP_RETURN_IF_ERROR(CheckWritable(flags.predictions));
  CURVEGP_ASSIGN_OR_RETURN(const TrainingData data,
                           ReadTrainingData(training, training.options.covariates, flags.test));
  CURVEGP_ASSIGN_OR_RETURN(const Evaluation evaluation, Evaluate(flags, data.training, data.test));
  PrintNotes(evaluation.notes);
  (flags.json ? PrintJson : PrintTable)(evaluation);
  if (flags.predictions.empty()) return absl::OkStatus();
  return WritePredictions(evaluation, flags.test.empty() ? data.training : data.test,
                          flags.predictions);
}

}  // namespace

Command AddEvaluate(CLI::App& app) {
  const auto flags = std::make_shared<EvaluateFlags>();
  CLI::App* parser = app.add_subcommand("evaluate", "Measure training on samples it has not seen");
  flags->training.AddTo(*parser);
  CLI::Option* folds = parser->add_option("--folds", flags->folds, "At most this many folds")
                           ->check(CLI::Range(2, 1'000'000).description(""))
                           ->capture_default_str();
  CLI::Option* each =
      parser->add_flag("--leave-one-out", flags->leave_one_out, "A fold for each sample or group")
          ->excludes(folds);
  parser->add_option("--test", flags->test, "Train once, and test on this file")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->excludes(folds, each);
  parser->add_option("--predictions", flags->predictions, "Write the held-out predictions here")
      ->type_name("FILE.csv");
  parser->add_flag("--json", flags->json, "Print JSON");
  parser->footer("Example: curvegp evaluate cells.csv --target soh --group cell --folds 5");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace curvegp::cli
