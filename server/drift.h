#pragma once

#include <atomic>
#include <vector>

#include "curvegp/core/models/model_info.h"
#include "curvegp/v1/prediction.pb.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace curvegp::server {

// Histograms of what one model has answered, each beside that of its held-out training samples. The
// buckets are the deciles of training, so that they suit any unit. Thread-safe.
class Drift {
 public:
  // `labels` name the model, and go on every series.
  Drift(const ModelInfo& info, const prometheus::Labels& labels);

  void Observe(const v1::PredictResponse& response);

  // Nothing until a sample has been answered, so that idle versions add no series.
  std::vector<prometheus::MetricFamily> Collect() const;

 private:
  struct Series {
    prometheus::Histogram::BucketBoundaries bounds;
    prometheus::Histogram& served;

    template <typename Value>
    void Observe(const v1::PredictResponse& response, Value value) const;
  };

  struct Target {
    Series prediction;
    Series width;
    std::vector<std::string> classes;
  };

  Series AddSeries(const prometheus::Labels& labels, std::vector<double> training,
                   std::vector<double> bounds = {});

  prometheus::Registry registry_;
  prometheus::Family<prometheus::Histogram>& served_;
  prometheus::Family<prometheus::Histogram>& training_;
  Series score_;
  std::vector<Target> targets_;
  std::atomic<bool> answered_ = false;
};

}  // namespace curvegp::server
