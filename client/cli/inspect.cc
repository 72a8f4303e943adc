#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/core/curves/axis.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/model_file.h"
#include "fmt/ranges.h"
#include "nlohmann/json.hpp"

namespace curvegp::cli {
namespace {

using Json = nlohmann::ordered_json;

struct InspectFlags {
  std::string path;
  bool json = false;
};

void PrintSummary(const TargetInfo& target) {
  fmt::print("\ntarget \"{}\": {} distinct samples, ", Printable(target.name), target.samples);
  if (target.kind == TargetKind::kClass) {
    fmt::print("classes {}\n", Printable(fmt::to_string(fmt::join(target.classes, ", "))));
    fmt::print("  held-out {}; the mean stated probability is {:.1f}%\n", DescribeError(target),
               100 * target.held_out_confidence);
    return;
  }
  if (target.kind == TargetKind::kCurve) {
    fmt::print("a curve of {} points, {:g} to {:g}, ", target.grid.size(), target.grid[0],
               target.grid.positions().back());
  }
  fmt::print("transform {}\n", Printable(target.transform));
  fmt::print("  held-out {}; the 95% interval holds {:.1f}%\n", DescribeError(target),
             100 * target.held_out_coverage);
}

void PrintCandidates(const TargetInfo& target, size_t latent) {
  constexpr std::string_view kRow = "  {:>7}  {:<7} {:<18} {:>13} {:>13} {:>16}\n";
  const auto shown = [](std::optional<double> value) {
    return value ? fmt::format("{:.4g}", *value) : "";
  };
  fmt::print(kRow, "weight", "family", "preprocessing", "held-out RMSE", "held-out loss",
             "screening -log p");
  for (const CandidateInfo& tried : target.candidates) {
    if (tried.latent != latent) continue;
    fmt::print(kRow, tried.weight > 0 ? fmt::format("{:.2f}", tried.weight) : "dropped",
               Printable(tried.family), Printable(tried.preprocessing), shown(tried.held_out_rmse),
               shown(tried.held_out_loss), fmt::format("{:.1f}", tried.negative_log_likelihood));
    if (tried.weight > 0) fmt::print("{:11}{}\n", "", Printable(tried.kernel));
  }
}

void PrintTarget(const TargetInfo& target) {
  PrintSummary(target);
  if (target.held_out_range && !target.held_out_range->beats_baseline) {
    fmt::print("  That is no better than a model that ignores the curves.\n");
  }
  fmt::print("  {}\n", Printable(target.method));
  if (target.candidates.empty()) return;
  if (target.latents.empty()) {
    fmt::print("\n");
    PrintCandidates(target, 0);
  }
  for (size_t latent = 0; latent < target.latents.size(); ++latent) {
    fmt::print("\n  {}:\n", Printable(target.latents[latent]));
    PrintCandidates(target, latent);
  }
  for (const HeldOutSample& sample : target.held_out) {
    if (!sample.suspect) continue;
    fmt::print("  suspect: sample \"{}\" is given as {:.4g}, but its curve says {:.4g} to {:.4g}\n",
               Printable(sample.id), sample.reference, sample.lower, sample.upper);
  }
}

void PrintText(const StoredModel& stored) {
  const ModelInfo& info = stored.model.info();
  fmt::print("model {}, trained by curvegp {} with seed {}\n", stored.fingerprint,
             Printable(info.software_version), info.seed);
  for (const CurveInfo& curve : info.curves) {
    fmt::print("{}: {} of {} points, {:g} to {:g}{}{}\n", Printable(CurveLabel(curve.name)),
               curve.used.size(), curve.grid.size(), curve.used[0], curve.used.positions().back(),
               curve.units.axis.empty() ? "" : " " + Printable(curve.units.axis),
               curve.logarithmic ? ", logarithmic" : "");
  }
  for (const std::string& name : info.covariates) fmt::print("covariate \"{}\"\n", Printable(name));
  for (const TargetInfo& target : info.targets) PrintTarget(target);
}

Json ToJson(const TargetInfo& target) {
  Json json = {{"name", target.name}, {"transform", target.transform}, {"samples", target.samples}};
  if (target.kind == TargetKind::kClass) {
    json["classes"] = target.classes;
    json["held_out_error_rate"] = target.held_out_error_rate;
    json["held_out_confidence"] = target.held_out_confidence;
  } else {
    json["held_out_rmse"] = target.held_out_rmse;
    json["held_out_coverage"] = target.held_out_coverage;
  }
  if (const std::optional<ErrorRange>& range = target.held_out_range) {
    json["held_out_range"] = {{"low", range->low},
                              {"high", range->high},
                              {"groups", range->groups},
                              {"beats_baseline", range->beats_baseline}};
  }
  if (target.kind == TargetKind::kCurve) json["grid"] = target.grid.positions();
  json["method"] = target.method;
  json["suspects"] = Json::array();
  for (const HeldOutSample& sample : target.held_out) {
    if (sample.suspect) json["suspects"].push_back(sample.id);
  }
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  for (const CandidateInfo& tried : target.candidates) {
    json["candidates"].push_back({{"family", tried.family},
                                  {"preprocessing", tried.preprocessing},
                                  {"kernel", tried.kernel},
                                  {"weight", tried.weight},
                                  {"held_out_rmse", or_null(tried.held_out_rmse)},
                                  {"held_out_loss", or_null(tried.held_out_loss)},
                                  {"negative_log_likelihood", tried.negative_log_likelihood}});
    if (!target.latents.empty()) json["candidates"].back()["latent"] = target.latents[tried.latent];
  }
  return json;
}

void PrintJson(const StoredModel& stored) {
  const ModelInfo& info = stored.model.info();
  Json json = {{"fingerprint", stored.fingerprint},
               {"software_version", info.software_version},
               {"seed", info.seed},
               {"covariates", info.covariates}};
  for (const CurveInfo& curve : info.curves) {
    json["curves"].push_back({{"name", curve.name},
                              {"logarithmic", curve.logarithmic},
                              {"axis_unit", curve.units.axis},
                              {"value_unit", curve.units.values},
                              {"grid", curve.grid.positions()},
                              {"used", curve.used.positions()}});
  }
  for (const TargetInfo& target : info.targets) json["targets"].push_back(ToJson(target));
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

absl::Status Run(const InspectFlags& flags) {
  CURVEGP_ASSIGN_OR_RETURN(const StoredModel stored, LoadModel(flags.path));
  (flags.json ? PrintJson : PrintText)(stored);
  return absl::OkStatus();
}

}  // namespace

Command AddInspect(CLI::App& app) {
  const auto flags = std::make_shared<InspectFlags>();
  CLI::App* parser =
      app.add_subcommand("inspect", "Show what a model takes, and what training chose");
  parser->add_option("model", flags->path, "A model file")->required();
  parser->add_flag("--json", flags->json, "Print JSON");
  parser->footer("Example: curvegp inspect soh.cgp");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace curvegp::cli
