#include "curvegp/wire/arc_length.h"

#include <cmath>
#include <memory>

#include "absl/strings/str_split.h"
#include "curvegp/client/cli/ask.h"
#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/observed_curves.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/client/cli/process_flags.h"
#include "curvegp/compat/grpc.h"
#include "curvegp/core/status.h"
#include "google/protobuf/util/json_util.h"
#include "nlohmann/json.hpp"

namespace curvegp::cli {
namespace {

using Json = nlohmann::ordered_json;
using Request = v1::ArcLengthRequest;
using Response = v1::ArcLengthResponse;

struct ArcLengthFlags {
  std::optional<std::string> observations;
  std::string method = "exact";
  bool json = false;
  Request request;
  ServerFlags server;
};

absl::StatusOr<Json> ToJson(const Response& response) {
  google::protobuf::util::JsonPrintOptions options;
  compat::PrintDefaults(options);
  options.preserve_proto_field_names = true;
  std::string text;
  const auto status = google::protobuf::util::MessageToJsonString(response, &text, options);
  if (!status.ok()) return absl::InternalError(status.ToString());
  // Protobuf's own numbers can have a digit to spare.
  return Json::parse(text);
}

void PrintLine(std::string_view name, double value, std::optional<double> error = {}) {
  if (error) {
    fmt::print("{:<28} {:<22} ± {:.1e}\n", name, value, *error);
  } else {
    fmt::print("{:<28} {}\n", name, value);
  }
}

template <typename Moments>
void PrintMoments(std::string_view suffix, const Moments& moments) {
  PrintLine(fmt::format("mean{}", suffix), moments.mean(), moments.mean_error());
  PrintLine(fmt::format("variance{}", suffix), moments.variance(), moments.variance_error());
}

void PrintText(const Request& request, const Response& response) {
  PrintMoments("", response);
  PrintLine("stddev", std::sqrt(response.variance()));
  for (const auto& item : response.quantiles()) {
    PrintLine(fmt::format("quantile {}", item.level()), item.length(), item.error());
  }
  for (const auto& item : response.exceedances()) {
    PrintLine(fmt::format("P(length > {})", item.threshold()), item.probability(), item.error());
  }
  if (response.has_polyline_length()) PrintLine("polyline length", response.polyline_length());
  if (response.has_length_of_mean()) PrintLine("length of the mean", response.length_of_mean());
  for (const auto& item : response.cumulative()) {
    PrintMoments(fmt::format(" up to t = {}", item.t()), item);
  }
  for (const auto& item : response.densities()) {
    PrintLine(fmt::format("density at speed {}", item.speed()), item.density(), item.error());
  }
  if (response.has_energy()) PrintMoments(" of the energy", response.energy());
  if (response.fitted() || request.has_expected_length()) {
    fmt::print("{:<28} {}\n", "model", AsFlags(response.model()));
  }
}

absl::StatusOr<Response> Measure(const ArcLengthFlags& flags, const ObservedCurve& curve) {
  Request request = flags.request;
  if (flags.method == "nakagami") request.set_method(v1::ARC_LENGTH_METHOD_NAKAGAMI);
  if (curve.path) request.set_path(true);
  *request.mutable_observations() = curve.observations;
  return Ask(flags.server, request, &Client::ArcLength, wire::ArcLength);
}

// The answers for a file of several sweeps are told apart by their ids.
absl::Status ArcLength(const ArcLengthFlags& flags) {
  std::vector<ObservedCurve> curves(1);
  if (flags.observations) {
    CURVEGP_ASSIGN_OR_RETURN(curves, ReadObservedCurves(*flags.observations));
  }
  const bool several = curves.size() > 1;
  Json answers = Json::array();
  for (const ObservedCurve& curve : curves) {
    const absl::StatusOr<Response> response = Measure(flags, curve);
    if (!response.ok()) {
      return several ? Within("sweep " + curve.id, response.status()) : response.status();
    }
    if (flags.json) {
      CURVEGP_ASSIGN_OR_RETURN(const Json answer, ToJson(*response));
      answers.emplace_back(several ? Json{{"id", curve.id}} : Json::object()).update(answer);
    } else {
      if (several) fmt::print("{:<28} {}\n", "id", Printable(curve.id));
      PrintText(flags.request, *response);
    }
  }
  if (flags.json) {
    fmt::print(
        "{}\n",
        (several ? answers : answers.front()).dump(2, ' ', false, Json::error_handler_t::replace));
  }
  return absl::OkStatus();
}

void SetCoregion(const std::string& text, v1::ProcessModel& model) {
  const std::vector<std::string> rows = absl::StrSplit(text, ';', absl::SkipWhitespace());
  for (const std::string& row : rows) {
    const std::vector<double> values = ParseNumbers("--coregion", row, ", ");
    model.add_coregion()->mutable_values()->Add(values.begin(), values.end());
  }
}

void AddCurveFlags(CLI::App& parser, ArcLengthFlags& flags) {
  Request& request = flags.request;
  AddField(parser, "--from", request, &Request::set_start, "By default, the first observed time");
  AddField(parser, "--to", request, &Request::set_end, "By default, the last observed time");
  parser.add_flag_callback(
      "--path", [&request] { request.set_path(true); },
      "Measure the path f(t), not the graph (t, f(t))");
  parser.add_flag_callback(
      "--moving-time", [&request] { request.mutable_model()->set_moving_time(true); },
      "The given kernel's clock stops when the track does, as a fitted one's would");
  parser
      .add_option_function<std::string>(
          "--coregion",
          [&request](const auto& text) { SetCoregion(text, *request.mutable_model()); },
          "The covariance between outputs, such as '2,0.9;0.9,1'")
      ->type_name("MATRIX");
  parser
      .add_option("--observations", flags.observations,
                  "A table with columns t,y or t,y1,y2,... or t,lat,lon; or impedance sweeps")
      ->type_name("FILE");
  AddField(parser, "--expected-length", request, &Request::set_expected_length,
           "Find the variance or length scale, whichever is left out, with this mean");
  parser.add_option("--method", flags.method, "nakagami is an approximation")
      ->transform(CLI::IsMember({"exact", "nakagami"}, CLI::ignore_case))
      ->capture_default_str();
}

void AddExtraFlags(CLI::App& parser, Request& request) {
  CLI::Option* time = AddField(parser, "--density-time", request, &Request::set_density_time,
                               "The density of the curve's speed at this time...");
  CLI::Option* speeds =
      AddList(parser, "--density-speeds", *request.mutable_density_speeds(), "...for these speeds");
  for (CLI::Option* option : {
           time->needs(speeds),
           speeds->needs(time)->type_name("S,S,..."),
           AddList(parser, "--quantiles", *request.mutable_quantile_levels(), "Such as 0.025,0.975")
               ->type_name("P,P,..."),
           AddList(parser, "--exceed", *request.mutable_thresholds(),
                   "The probability of a length above each of these")
               ->type_name("L,L,..."),
           AddList(parser, "--cumulative", *request.mutable_cumulative_times(),
                   "The length up to each of these times")
               ->type_name("T,T,..."),
           parser.add_flag_callback(
               "--energy", [&request] { request.set_energy(true); }, "The integral of |f'|^2"),
       }) {
    option->group("More answers");
  }
}

}  // namespace

Command AddArcLength(CLI::App& app) {
  const auto flags = std::make_shared<ArcLengthFlags>();
  CLI::App* parser =
      app.add_subcommand("arc-length", "Find the length of an uncertain curve, and its spread");
  AddCurveFlags(*parser, *flags);
  parser->add_flag("--json", flags->json, "Print one JSON object, or a list for several sweeps");
  AddProcessFlags(*parser, *flags->request.mutable_model());
  AddExtraFlags(*parser, flags->request);
  AddServerFlags(*parser, flags->server);
  parser->footer(
      "Examples:\n"
      "  curvegp arc-length --kernel se --variance 1 --lengthscale 0.5 --from 0 --to 2\n"
      "  curvegp arc-length --path --observations track.csv");
  return {parser, [flags] { return ArcLength(*flags); }};
}

}  // namespace curvegp::cli
