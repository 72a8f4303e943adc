#include "tests/served_models.h"

#include <map>

#include "curvegp/core/models/train.h"
#include "curvegp/core/simulation/nir.h"
#include "curvegp/core/store/model_file.h"
#include "tbb/global_control.h"

namespace curvegp {
namespace {

SmallModel TrainSmallModel(uint64_t seed) {
  // ThreadSanitizer cannot see how Debian's TBB synchronises its threads.
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const Simulation nir = SimulateNir(30, seed);
  const std::vector<double>& fat = nir.columns.at("fat");
  const Dataset data = {nir.samples, {{"fat", {fat.begin(), fat.end()}}}};
  const Trained trained = Train(data, {.model = "curve", .preprocessing = "raw"}).value();
  const std::string file = EncodeModel(trained.model).value();
  const StoredModel stored = DecodeModel(file).value();
  return {nir.samples, stored.model, file, stored.fingerprint};
}

}  // namespace

const SmallModel& SmallModelOfSeed(uint64_t seed) {
  static std::map<uint64_t, SmallModel> models;
  if (!models.contains(seed)) models.emplace(seed, TrainSmallModel(seed));
  return models.at(seed);
}

double MeanOf(const Model& model, const Sample& sample) {
  return model.Predict({&sample, 1}).value().at(0).value().estimates.at(0).mean;
}

}  // namespace curvegp
