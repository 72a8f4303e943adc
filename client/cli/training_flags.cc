#include "curvegp/client/cli/training_flags.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "curvegp/core/curves/preprocessing.h"
#include "curvegp/core/models/families/family.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

// Either end may come first, as wavenumbers are often written downwards.
Range ParseRange(const std::string& flag, const std::string& text) {
  const std::pair<std::string, std::string> ends = absl::StrSplit(text, absl::MaxSplits(':', 1));
  double a = 0;
  double b = 0;
  if (!absl::SimpleAtod(ends.first, &a) || !absl::SimpleAtod(ends.second, &b) ||
      std::isnan(a - b)) {
    throw CLI::ValidationError(flag, "write two numbers as LO:HI, not " + text);
  }
  return {std::min(a, b), std::max(a, b)};
}

CLI::Option* AddRanges(CLI::App& parser, const std::string& flag, std::vector<Range>& ranges,
                       const std::string& help) {
  const auto add = [flag, &ranges](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) ranges.push_back(ParseRange(flag, text));
  };
  return parser.add_option_function<std::vector<std::string>>(flag, add, help)
      ->type_name("LO:HI")
      ->allow_extra_args(false);
}

template <typename Choice>
CLI::Option* AddChoice(CLI::App& parser, const std::string& flag, Choice& chosen,
                       std::vector<std::pair<std::string, Choice>> choices,
                       const std::string& help) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto set = [&chosen, choices](const std::string& name) {
    chosen = std::ranges::find(choices, name, &std::pair<std::string, Choice>::first)->second;
  };
  return parser.add_option_function<std::string>(flag, set, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str(names.front());
}

CLI::Validator Parses(auto parse) {
  const auto complaint = [parse](const std::string& text) {
    const absl::Status status = parse(text).status();
    return std::string(Message(status));
  };
  return {complaint, ""};
}

void AddColumns(CLI::App& parser, TrainingFlags& flags) {
  const auto repeatable = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    return parser.add_option(flag, names, help)->type_name("NAME")->allow_extra_args(false);
  };
  parser.add_option("data", flags.paths, "Files, folders, or - for standard input")->required();
  CLI::Option* target =
      repeatable("--target", flags.targets, "A column to predict; repeat for more");
  CLI::Option* curve = repeatable("--target-curve", flags.target_curves,
                                  "A curve to predict, with columns NAME@POSITION");
  parser.add_flag("--classify", flags.classify, "The targets are classes, not numbers")
      ->needs(target)
      ->excludes(curve);
  parser.parse_complete_callback([target, curve] {
    if (target->empty() && curve->empty()) throw CLI::RequiredError("--target or --target-curve");
  });
  parser
      .add_option("--group", flags.group, "A column that names the specimen or cell of each scan")
      ->type_name("NAME");
  repeatable("--covariate", flags.options.covariates, "A column of numbers to use as an input");
  parser
      .add_option("--references", flags.references, "A table of values to join by id or file name")
      ->type_name("FILE");
  AddCurveChoices(parser, flags.options.curves, flags.options.ranges);
}

void AddModelChoices(CLI::App& parser, TrainOptions& options) {
  std::vector<std::string> names = {"auto"};
  std::string help = "auto: an average of the families that suit the data";
  for (const Family* family : Families()) {
    names.emplace_back(family->name);
    help += fmt::format("\n{}: {}", family->name, family->summary);
  }
  parser.add_option("--model", options.model, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case).description(""))
      ->capture_default_str();
  parser
      .add_option("--preprocess", options.preprocessing,
                  "Steps such as snv+d1:15, from raw, clip, snv, d0, d1, d2, shift, center, scale\n"
                  "(default: training chooses)")
      ->check(Parses(ParsePreprocessing));
  using Kind = TargetTransform::Kind;
  AddChoice(parser, "--transform", options.transform.kind,
            {{"none", Kind::kNone}, {"log", Kind::kLog}, {"logit", Kind::kLogit}},
            "Model the target on this scale; answers are in its own units");
  const auto set_bounds = [&options](const std::string& text) {
    const Range bounds = ParseRange("--bounds", text);
    options.transform.low = bounds.low;
    options.transform.high = bounds.high;
    options.bounds = {bounds.low, bounds.high};
  };
  parser
      .add_option_function<std::string>(
          "--bounds", set_bounds,
          "The values that the target can take; -inf:inf for any\n"
          "(default: 0:inf if it is never negative, and 0:100 for logit)")
      ->type_name("LO:HI");
  AddChoice(parser, "--solver", options.solver,
            {{"auto", SolverKind::kAutomatic},
             {"exact", SolverKind::kExact},
             {"low-rank", SolverKind::kLowRank}},
            fmt::format("auto is exact for up to {} samples", kMostRowsForExact));
  parser.add_option("--seed", options.seed, "Seeds the restarts")->capture_default_str();
}

void AddFamilyOptions(CLI::App& parser, FamilyOptions& options) {
  parser
      .add_option("--kernel", options.kernel,
                  "Sums and products of se, matern12, matern32, matern52, rq, periodic, linear\n"
                  "and poly, such as 'se*periodic+rq' (default: the family's own)")
      ->check(Parses(ParseKernel));
  AddChoice(parser, "--mean", options.mean,
            {{"linear", MeanFunction::kLinear}, {"constant", MeanFunction::kConstant}},
            "The mean function");
  AddChoice(parser, "--fit", options.hyperpriors, {{"map", true}, {"ml", false}},
            "Fit hyperparameters with weak priors, or by maximum likelihood");
  parser.add_option("--restarts", options.restarts, "Further starts of each search")
      ->check(CLI::Range(0, kMaxRestarts))
      ->capture_default_str();
  AddChoice(parser, "--basis", options.basis,
            {{"fpca", BasisKind::kPrincipalComponents},
             {"cosine", BasisKind::kCosine},
             {"bspline", BasisKind::kBSpline}},
            "ind, fam, scores, leading: the basis for curves");
  parser
      .add_option("--components", options.components, "Those and cofs: basis functions per curve")
      ->check(CLI::Range(1, kMaxComponents));
  AddChoice(parser, "--beta-prior", options.coefficient_prior,
            {{"gaussian", CoefficientPrior::kGaussian}, {"laplace", CoefficientPrior::kLaplace}},
            "ind: the prior on beta");
  AddChoice(parser, "--link", options.additive_link, {{"joint", false}, {"additive", true}},
            "ind: one link for several curves, or one each");
  parser.add_option("--order", options.order, "fam: the most scores that interact")
      ->check(CLI::Range(1, kMaxInteractionOrder))
      ->capture_default_str();
}

}  // namespace

void AddCurveChoices(CLI::App& parser, std::vector<std::string>& curves, RangeFilter& ranges) {
  parser.add_option("--curve", curves, "A curve to use (default: all)")
      ->type_name("NAME")
      ->allow_extra_args(false);
  AddRanges(parser, "--range", ranges.keep, "Keep only these positions");
  AddRanges(parser, "--exclude", ranges.exclude, "Leave out these positions");
}

std::vector<std::string> TrainingFlags::Inputs() const {
  std::vector<std::string> inputs = paths;
  inputs.push_back(references);
  return inputs;
}

void TrainingFlags::AddTo(CLI::App& parser) {
  AddColumns(parser, *this);
  parser.option_defaults()->group("Model");
  AddModelChoices(parser, options);
  AddFamilyOptions(parser, options.family);
  parser.option_defaults()->group("Options");
}

}  // namespace curvegp::cli
