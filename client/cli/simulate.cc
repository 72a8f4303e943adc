#include <map>
#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/core/formats/table_writer.h"
#include "curvegp/core/simulation/battery.h"
#include "curvegp/core/simulation/nir.h"
#include "curvegp/core/simulation/weather.h"
#include "fmt/format.h"

namespace curvegp::cli {
namespace {

// The table is made in memory, at under 2 kB a sample.
constexpr int kMostSamples = 1'000'000;

const std::map<std::string, Simulation (*)(size_t, uint64_t)> kSimulators = {
    {"battery", SimulateBatteries}, {"nir", SimulateNir}, {"weather", SimulateWeather}};

struct SimulateFlags {
  std::string kind;
  int samples = 150;
  uint64_t seed = 0;
};

absl::Status Simulate(const SimulateFlags& flags) {
  Simulation simulation = kSimulators.at(flags.kind)(flags.samples, flags.seed);
  std::vector<Record> records(flags.samples);
  for (size_t row = 0; row < records.size(); ++row) {
    records[row].sample = std::move(simulation.samples[row]);
    for (const auto& [column, values] : simulation.columns) {
      records[row].fields.push_back({column, fmt::to_string(values[row]), values[row]});
    }
  }
  return WriteTable(records, stdout);
}

}  // namespace

Command AddSimulate(CLI::App& app) {
  const auto flags = std::make_shared<SimulateFlags>();
  CLI::App* parser = app.add_subcommand("simulate", "Write a table of simulated curves");
  parser->add_option("kind", flags->kind, "What to simulate")
      ->required()
      ->transform(CLI::IsMember(kSimulators, CLI::ignore_case));
  parser->add_option("--samples", flags->samples, "How many rows to write")
      ->check(CLI::Range(1, kMostSamples))
      ->capture_default_str();
  parser->add_option("--seed", flags->seed, "Another seed makes other cells or samples")
      ->capture_default_str();
  parser->footer(
      "battery: impedance of ageing cells, with the columns cell and soh (state of health, %).\n"
      "nir: near-infrared absorbance of meat, with the columns fat, protein and water (%).\n"
      "weather: weekly temp and humidity at stations, with longitude, latitude and altitude.\n\n"
      "Example: curvegp simulate battery --samples 300 > cells.csv");
  return {parser, [flags] { return Simulate(*flags); }};
}

}  // namespace curvegp::cli
