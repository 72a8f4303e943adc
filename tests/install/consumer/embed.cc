// Trains, stores and predicts inside another program, with no server.
#include <iostream>

#include "curvegp/core/gp/blas.h"
#include "curvegp/core/models/train.h"
#include "curvegp/core/simulation/nir.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/model_file.h"

namespace {

absl::Status TrainAndPredict() {
  CURVEGP_RETURN_IF_ERROR(curvegp::PrepareBlas());
  const curvegp::Simulation known = curvegp::SimulateNir(60, 1);
  const std::vector<double>& fat = known.columns.at("fat");
  CURVEGP_ASSIGN_OR_RETURN(const curvegp::Trained trained,
                           curvegp::Train({known.samples, {{"fat", {fat.begin(), fat.end()}}}}));
  CURVEGP_RETURN_IF_ERROR(curvegp::SaveModel(trained.model, "fat.cgp"));

  CURVEGP_ASSIGN_OR_RETURN(const curvegp::StoredModel stored, curvegp::LoadModel("fat.cgp"));
  const curvegp::Simulation unknown = curvegp::SimulateNir(1, 2);
  CURVEGP_ASSIGN_OR_RETURN(const auto answers, stored.model.Predict(unknown.samples));
  CURVEGP_RETURN_IF_ERROR(answers[0].status());
  std::cout << "predicted " << answers[0]->estimates[0].mean << " true "
            << unknown.columns.at("fat")[0] << "\n";
  return absl::OkStatus();
}

}  // namespace

int main() {
  const absl::Status status = TrainAndPredict();
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
