#include "curvegp/wire/coupled.h"

#include <algorithm>
#include <memory>

#include "curvegp/client/cli/ask.h"
#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/output_file.h"
#include "curvegp/client/cli/process_flags.h"
#include "curvegp/client/cli/report/coupled_page.h"
#include "curvegp/client/cli/report/html.h"
#include "curvegp/client/cli/site_files.h"
#include "curvegp/client/cli/training_data.h"
#include "curvegp/core/coupled/patterns.h"
#include "curvegp/core/formats/csv_writer.h"

namespace curvegp::cli {
namespace {

struct CoupledFlags {
  std::vector<std::string> paths;
  std::string new_sites;
  v1::SiteNetwork network;
  bool predict = false;
  bool smooth = false;
  int horizon = 0;
  bool validate = false;
  int folds = 0;
  double level = 0.95;
  std::string report;
  ServerFlags server;

  bool wants_missing() const { return predict || !new_sites.empty(); }
  bool wants_curves() const { return wants_missing() || smooth || horizon > 0; }
};

void Print(const v1::SiteNetwork& network, const v1::FindPatternsResponse& response) {
  CsvWriter csv(stdout);
  csv.Header({"pattern", "variance_ratio", "first_share", "second_share", "id", "weight"});
  for (int k = 0; k < response.patterns_size(); ++k) {
    const v1::SpatialPattern& pattern = response.patterns(k);
    for (int i = 0; i < response.sites_size(); ++i) {
      csv.Number(k + 1).Number(pattern.variance_ratio());
      csv.Number(pattern.first_share()).Number(pattern.second_share());
      csv.Text(network.sites().at(response.sites(i)).id()).Number(pattern.weights().at(i)).EndRow();
    }
  }
}

void Print(const v1::SiteNetwork& network, const v1::PredictSitesResponse& response) {
  CsvWriter csv(stdout);
  csv.Header({"id", "curve", "t", "mean", "stddev", "lower", "upper", "method", "outlier", "note"});
  for (const v1::SiteCurve& curve : response.curves()) {
    for (int i = 0; i < curve.t_size(); ++i) {
      csv.Text(network.sites().at(curve.site()).id()).Text(curve.curve()).Number(curve.t(i));
      csv.Number(curve.mean().at(i)).Number(curve.stddev().at(i));
      csv.Number(curve.lower().at(i)).Number(curve.upper().at(i)).Text(curve.method());
      csv.Text(curve.outlier() ? "1" : "0").Text(curve.reason()).EndRow();
    }
  }
  if (const auto count = std::ranges::count_if(response.curves(), &v1::SiteCurve::outlier)) {
    PrintNotes({fmt::format(
        "{} of {} curves are extrapolations that cannot be trusted, as their notes say", count,
        response.curves_size())});
  }
  if (response.curves().empty()) {
    PrintNotes({"no value is missing. Give new sites with --sites, or ask for --forecast."});
  }
}

void Print(const v1::ValidateSitesResponse& response) {
  CsvWriter csv(stdout);
  csv.Header({"curve", "method", "rmse", "coverage", "width", "sites", "folds"});
  for (const v1::MethodScore& score : response.scores()) {
    csv.Text(score.curve()).Text(score.method()).Number(score.rmse());
    score.has_coverage() ? csv.Number(score.coverage()).Number(score.width()) : csv.Empty(2);
    csv.Number(response.sites_size()).Number(response.folds()).EndRow();
  }
}

template <typename Request>
Request About(const v1::SiteNetwork& network) {
  Request request;
  *request.mutable_network() = network;
  return request;
}

absl::StatusOr<CoupledResults> Compute(const CoupledFlags& flags) {
  CoupledResults results;
  if (!flags.report.empty() || !(flags.wants_curves() || flags.validate)) {
    CURVEGP_ASSIGN_OR_RETURN(results.patterns,
                             Ask(flags.server, About<v1::FindPatternsRequest>(flags.network),
                                 &Client::FindPatterns, wire::FindPatterns));
  }
  if (flags.wants_curves()) {
    auto request = About<v1::PredictSitesRequest>(flags.network);
    request.set_missing(flags.wants_missing());
    request.set_observed(flags.smooth);
    request.set_horizon(flags.horizon);
    request.set_level(flags.level);
    CURVEGP_ASSIGN_OR_RETURN(results.curves,
                             Ask(flags.server, request, &Client::PredictSites, wire::PredictSites));
  }
  if (flags.validate) {
    auto request = About<v1::ValidateSitesRequest>(flags.network);
    request.set_folds(flags.folds);
    request.set_level(flags.level);
    CURVEGP_ASSIGN_OR_RETURN(results.validation, Ask(flags.server, request, &Client::ValidateSites,
                                                     wire::ValidateSites));
  }
  return results;
}

absl::Status Couple(CoupledFlags& flags) {
  CURVEGP_RETURN_IF_ERROR(CheckNotAnInput(flags.report, flags.paths));
  CURVEGP_RETURN_IF_ERROR(CheckNotAnInput(flags.report, {flags.new_sites}));
  CURVEGP_RETURN_IF_ERROR(CheckWritable(flags.report));
  CURVEGP_RETURN_IF_ERROR(ReadSites(flags.paths, flags.network));
  if (!flags.new_sites.empty()) {
    CURVEGP_RETURN_IF_ERROR(ReadNewSites(flags.new_sites, flags.network));
  }
  CURVEGP_ASSIGN_OR_RETURN(const CoupledResults results, Compute(flags));
  if (flags.validate) {
    Print(results.validation);
  } else if (flags.wants_curves()) {
    Print(flags.network, results.curves);
  } else {
    Print(flags.network, results.patterns);
  }
  if (flags.report.empty()) return absl::OkStatus();
  return WritePage(flags.report, CoupledPage(flags.network, results, flags.level));
}

CLI::Option* AddNames(CLI::App& parser, const std::string& flag,
                      google::protobuf::RepeatedPtrField<std::string>& names,
                      const std::string& help) {
  const auto add = [&names](const std::vector<std::string>& given) {
    names.Add(given.begin(), given.end());
  };
  return parser.add_option_function<std::vector<std::string>>(flag, add, help)
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void AddNetworkFlags(CLI::App& parser, v1::SiteNetwork& network) {
  AddNames(parser, "--curve", *network.mutable_curves(),
           "The first process, then the second (default: the table's two)");
  CLI::Option* longitude =
      parser.add_option("--longitude", *network.mutable_longitude(), "The column of degrees east");
  CLI::Option* latitude =
      parser.add_option("--latitude", *network.mutable_latitude(), "The column of degrees north");
  longitude->type_name("NAME")->needs(latitude);
  latitude->type_name("NAME")->needs(longitude);
  AddNames(parser, "--coordinate", *network.mutable_coordinates(),
           "In place of those, a column for each axis, all in one unit")
      ->excludes(longitude);
  AddNames(parser, "--covariate", *network.mutable_covariates(),
           "A column that tells sites apart, such as altitude; repeat for more");
  AddField(parser, "--patterns", network, &v1::SiteNetwork::set_patterns,
           "How many to keep (default: those above the noise)")
      ->check(CLI::Range(Index{1}, kMaxPatterns));
}

void AddTaskFlags(CLI::App& parser, CoupledFlags& flags) {
  CLI::Option* validate = parser.add_flag("--validate", flags.validate,
                                          "Leave each site out, and score each method on it");
  parser.add_option("--folds", flags.folds, "Leave the sites out in this many groups")
      ->check(CLI::PositiveNumber.description(""))
      ->needs(validate);
  for (CLI::Option* option : {
           parser.add_flag("--predict", flags.predict, "Every missing value: gaps, whole curves"),
           parser.add_option("--sites", flags.new_sites, "The same, and curves at these new sites")
               ->type_name("FILE"),
           parser.add_flag("--smooth", flags.smooth, "The observed values, smoothed"),
           parser.add_option("--forecast", flags.horizon, "This many steps beyond the last time")
               ->check(CLI::Range(Index{1}, kMaxSiteTimes).description("")),
       }) {
    option->excludes(validate);
  }
  parser.add_option("--level", flags.level, "The probability that a band holds a value")
      ->check(CLI::Range(1e-6, 1 - 1e-12).description(""))
      ->capture_default_str();
  parser.add_option("--report", flags.report, "Also draw the patterns and results on an HTML page")
      ->type_name("FILE");
}

}  // namespace

Command AddCoupled(CLI::App& app) {
  const auto flags = std::make_shared<CoupledFlags>();
  CLI::App* parser = app.add_subcommand(
      "coupled", "Patterns, forecasts and curves at new sites, from two curves at each site");
  parser->add_option("data", flags->paths, "Tables with a row for each site")->required();
  AddNetworkFlags(*parser, flags->network);
  parser->option_defaults()->group("What to write (default: the patterns)");
  AddTaskFlags(*parser, *flags);
  AddServerFlags(*parser, flags->server);
  parser->footer("Example: curvegp coupled stations.csv --longitude lon --latitude lat --validate");
  return {parser, [flags] { return Couple(*flags); }};
}

}  // namespace curvegp::cli
