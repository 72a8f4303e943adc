// What Prometheus scrapes. Every label comes from the code or from the operator's files, never
// from a caller. Thread-safe.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvegp/server/options.h"
#include "prometheus/counter.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace curvegp::server {

// The series of one method, looked up once.
class CallMetrics {
 public:
  CallMetrics(prometheus::Family<prometheus::Counter>& calls,
              prometheus::Family<prometheus::Histogram>& seconds, std::string method);

  void Record(absl::StatusCode code, Seconds duration) const;

 private:
  prometheus::Counter& Calls(absl::StatusCode code) const;

  prometheus::Family<prometheus::Counter>& calls_;
  std::string method_;
  prometheus::Counter& succeeded_;
  prometheus::Histogram& seconds_;
};

// The series of one model, which its versions share.
struct ModelMetrics {
  prometheus::Counter& loads;
  prometheus::Counter& failed_loads;
  prometheus::Counter& samples;
  prometheus::Counter& failed_samples;
  prometheus::Counter& outliers;
};

// A gauge that is read at the moment of a scrape.
struct Reading {
  std::string name;
  std::string help;
  double value;
  prometheus::Labels labels = {};
};

class Metrics {
 public:
  Metrics();

  CallMetrics ForMethod(const std::string& method);
  ModelMetrics ForModel(const std::string& model);

  // A gRPC connection was closed because the server had its limit of them.
  void CountRefusedConnection() { refused_connections_.Increment(); }

  // The page for Prometheus, with the process's own memory and processor time added.
  std::string Render(const std::vector<Reading>& readings,
                     std::vector<prometheus::MetricFamily> of_models) const;

 private:
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& calls_;
  prometheus::Family<prometheus::Histogram>& seconds_;
  prometheus::Family<prometheus::Counter>& loads_;
  prometheus::Family<prometheus::Counter>& samples_;
  prometheus::Family<prometheus::Counter>& outliers_;
  prometheus::Counter& refused_connections_;
};

}  // namespace curvegp::server
