#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "curvegp/core/models/train.h"
#include "curvegp/core/simulation/battery.h"
#include "curvegp/core/simulation/nir.h"
#include "tests/core/curves/axes.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {

inline Target TargetOf(const Simulation& simulation, const std::string& column) {
  const std::vector<double>& values = simulation.columns.at(column);
  return {column, {values.begin(), values.end()}};
}

inline Dataset Meat(size_t samples, uint64_t seed) {
  const Simulation simulation = SimulateNir(samples, seed);
  return {simulation.samples, {TargetOf(simulation, "fat")}};
}

inline Dataset Cells(size_t samples, uint64_t seed) {
  const Simulation simulation = SimulateBatteries(samples, seed);
  Dataset data{simulation.samples, {TargetOf(simulation, "soh")}};
  for (const double cell : simulation.columns.at("cell"))
    data.groups.push_back(std::to_string(cell));
  return data;
}

// Curves sum_k z_k sqrt(2) cos(k pi t) for k from 1 to 4, where z_k has standard deviation 1 / k,
// with the target response(z) plus noise.
inline Dataset Cosines(Index samples, unsigned seed, double noise,
                       const std::function<double(const Vector& z)>& response) {
  const Grid grid = EvenGrid(41, 0, 1);
  const Matrix draws = RandomMatrix(5, samples, seed);
  Dataset data{{}, {{"y", {}}}};
  for (Index i = 0; i < samples; ++i) {
    const Eigen::Array4d k(1, 2, 3, 4);
    const Eigen::Array4d z = draws.col(i).head(4).array() / k;
    const auto curve = [&](double t) { return M_SQRT2 * (z * (M_PI * t * k).cos()).sum(); };
    data.samples.push_back({std::to_string(i + 1), {CurveOn(grid, curve)}});
    data.targets[0].values.emplace_back(response(z.matrix()) + noise * draws(4, i));
  }
  return data;
}

// Arc length ignores what a spectrum is made of, so the length family needs a target of its own:
// the root mean square slope of the curve. Its standard deviation is about 0.68.
inline Dataset Wiggles(Index samples, unsigned seed) {
  return Cosines(samples, seed, 0.02, [](const Vector& z) {
    return z.cwiseProduct(Eigen::Vector4d(1, 2, 3, 4)).norm();
  });
}

// One preprocessing.
inline TrainOptions Quick(std::string family, std::string preprocessing = "raw") {
  return {.model = std::move(family), .preprocessing = std::move(preprocessing)};
}

inline Model MustTrain(const Dataset& data, const TrainOptions& options = {}) {
  return Train(data, options).value().model;
}

inline std::vector<Prediction> MustPredict(const Model& model, std::span<const Sample> samples,
                                           double level = kDefaultLevel) {
  std::vector<Prediction> predictions;
  const std::vector<absl::StatusOr<Prediction>> answers = model.Predict(samples, level).value();
  for (const absl::StatusOr<Prediction>& answer : answers) predictions.push_back(answer.value());
  return predictions;
}

// Every number of the first target's answers, for exact comparison.
inline std::vector<double> Numbers(std::span<const Prediction> predictions) {
  std::vector<double> numbers;
  for (const Prediction& prediction : predictions) {
    const Estimate& e = prediction.estimates.front();
    const Novelty& novelty = prediction.novelty;
    numbers.insert(numbers.end(),
                   {e.mean, e.stddev, e.lower, e.upper, e.latent_stddev, novelty.t2, novelty.q});
  }
  return numbers;
}

struct Score {
  double rmse = 0;
  double coverage = 0;
  double flagged = 0;
};

inline Score ScoreOn(const Model& model, const Dataset& test, size_t target = 0) {
  const std::vector<Prediction> predictions = MustPredict(model, test.samples);
  const double share = 1 / static_cast<double>(predictions.size());
  Score score;
  for (size_t i = 0; i < predictions.size(); ++i) {
    const Estimate& estimate = predictions[i].estimates[target];
    const double truth = *test.targets[target].values[i];
    score.rmse += share * std::pow(estimate.mean - truth, 2);
    score.coverage += share * (estimate.lower <= truth && truth <= estimate.upper);
    score.flagged += share * predictions[i].novelty.outlier;
  }
  score.rmse = std::sqrt(score.rmse);
  return score;
}

inline void ScaleCurves(Dataset& data, double factor) {
  for (Sample& sample : data.samples) {
    for (Curve& curve : sample.curves) {
      for (double& value : curve.values) value *= factor;
    }
  }
}

}  // namespace curvegp
