#include "curvegp/server/metrics.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "prometheus/gauge.h"
#include "prometheus/text_serializer.h"

namespace curvegp::server {
namespace {

prometheus::Histogram::BucketBoundaries LatencyBuckets() {
  return {25e-6, 1e-4, 2.5e-4, 1e-3, 2.5e-3, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60};
}

prometheus::Family<prometheus::Counter>& Counters(prometheus::Registry& registry,
                                                  const std::string& name,
                                                  const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

void Add(const Reading& reading, prometheus::Registry& registry) {
  auto& family = prometheus::BuildGauge().Name(reading.name).Help(reading.help).Register(registry);
  family.Add(reading.labels).Set(reading.value);
}

// A page may declare a name only once.
std::vector<prometheus::MetricFamily> MergedByName(std::vector<prometheus::MetricFamily> families) {
  std::vector<prometheus::MetricFamily> merged;
  for (prometheus::MetricFamily& family : families) {
    const auto same = std::ranges::find(merged, family.name, &prometheus::MetricFamily::name);
    if (same == merged.end()) {
      merged.push_back(std::move(family));
    } else {
      std::ranges::move(family.metric, std::back_inserter(same->metric));
    }
  }
  return merged;
}

double ResidentBytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace

CallMetrics::CallMetrics(prometheus::Family<prometheus::Counter>& calls,
                         prometheus::Family<prometheus::Histogram>& seconds, std::string method)
    : calls_(calls),
      method_(std::move(method)),
      succeeded_(Calls(absl::StatusCode::kOk)),
      seconds_(seconds.Add({{"method", method_}}, LatencyBuckets())) {}

prometheus::Counter& CallMetrics::Calls(absl::StatusCode code) const {
  return calls_.Add({{"method", method_}, {"code", absl::StatusCodeToString(code)}});
}

// Refusals are quick, and would make an overloaded server look fast.
void CallMetrics::Record(absl::StatusCode code, Seconds duration) const {
  if (code != absl::StatusCode::kOk) return Calls(code).Increment();
  succeeded_.Increment();
  seconds_.Observe(duration.count());
}

Metrics::Metrics()
    : calls_(Counters(registry_, "curvegp_calls_total", "Calls, by method and status code.")),
      seconds_(prometheus::BuildHistogram()
                   .Name("curvegp_call_seconds")
                   .Help("Time from request to answer of the calls that succeeded.")
                   .Register(registry_)),
      loads_(Counters(registry_, "curvegp_model_loads_total", "Attempts to load a model file.")),
      samples_(Counters(registry_, "curvegp_samples_total", "Samples given to a model.")),
      outliers_(Counters(registry_, "curvegp_outliers_total",
                         "Answered samples that were unlike the training samples.")),
      refused_connections_(Counters(registry_, "curvegp_refused_connections_total",
                                    "gRPC connections beyond the limit.")
                               .Add({})) {}

CallMetrics Metrics::ForMethod(const std::string& method) { return {calls_, seconds_, method}; }

ModelMetrics Metrics::ForModel(const std::string& model) {
  return {.loads = loads_.Add({{"model", model}, {"outcome", "ok"}}),
          .failed_loads = loads_.Add({{"model", model}, {"outcome", "failed"}}),
          .samples = samples_.Add({{"model", model}, {"outcome", "ok"}}),
          .failed_samples = samples_.Add({{"model", model}, {"outcome", "failed"}}),
          .outliers = outliers_.Add({{"model", model}})};
}

std::string Metrics::Render(const std::vector<Reading>& readings,
                            std::vector<prometheus::MetricFamily> of_models) const {
  prometheus::Registry moment;
  for (const Reading& reading : readings) Add(reading, moment);
  Add({"process_resident_memory_bytes", "Memory in use.", ResidentBytes()}, moment);
  Counters(moment, "process_cpu_seconds_total", "Processor time used.")
      .Add({})
      .Increment(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(registry_.Collect()) + serializer.Serialize(moment.Collect()) +
         serializer.Serialize(MergedByName(std::move(of_models)));
}

}  // namespace curvegp::server
