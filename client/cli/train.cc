#include "curvegp/core/models/train.h"

#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/output_file.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/client/cli/progress_bar.h"
#include "curvegp/client/cli/training_flags.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/model_file.h"
#include "curvegp/core/store/whole_file.h"

namespace curvegp::cli {
namespace {

struct TrainFlags {
  TrainingFlags training;
  std::string output;
};

absl::StatusOr<Trained> TrainWithProgress(const Dataset& data, TrainOptions options) {
  const ProgressBar bar("training");
  options.progress = [&](double share) { bar.Show(share); };
  return Train(data, options);
}

absl::Status Run(const TrainFlags& flags) {
  CURVEGP_RETURN_IF_ERROR(CheckReplaceable(flags.output));
  CURVEGP_RETURN_IF_ERROR(CheckNotAnInput(flags.output, flags.training.Inputs()));
  CURVEGP_ASSIGN_OR_RETURN(const TrainingData data,
                           ReadTrainingData(flags.training, flags.training.options.covariates));
  CURVEGP_ASSIGN_OR_RETURN(const Trained trained,
                           TrainWithProgress(data.training, flags.training.options));
  PrintNotes(trained.notes);
  CURVEGP_RETURN_IF_ERROR(SaveModel(trained.model, flags.output));
  for (const TargetInfo& target : trained.model.info().targets) {
    if (target.classes.size() == 1) continue;
    fmt::print(stderr, "{}: held-out {} on {} distinct samples\n", Printable(target.name),
               DescribeError(target), target.samples);
  }
  fmt::print(stderr, "saved {}\n", Printable(flags.output));
  return absl::OkStatus();
}

}  // namespace

Command AddTrain(CLI::App& app) {
  const auto flags = std::make_shared<TrainFlags>();
  CLI::App* parser = app.add_subcommand("train", "Train a model on curves with known values");
  parser->add_option("-o,--output", flags->output, "The model file to write")
      ->type_name("FILE.cgp")
      ->required();
  flags->training.AddTo(*parser);
  parser->footer("Example: curvegp train cells.csv --target soh --group cell -o soh.cgp");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace curvegp::cli
