// Asks a server about one curve, whose values are read from standard input:
//
//   curvegp-example localhost:50051 fat < spectrum.txt
#include <iostream>

#include "curvegp/client/client.h"

namespace {

absl::Status PrintPrediction(const std::string& address, const std::string& model) {
  const absl::StatusOr<curvegp::Client> client = curvegp::Client::Connect(address);
  if (!client.ok()) return client.status();

  curvegp::v1::PredictRequest request;
  request.set_model(model);
  curvegp::v1::Curve& curve = *request.add_samples()->add_curves();
  for (double value = 0; std::cin >> value;) curve.add_values(value);

  const absl::StatusOr<curvegp::v1::PredictResponse> response = client->Predict(request);
  if (!response.ok()) return response.status();
  const curvegp::v1::SampleResult& result = response->results(0);
  if (result.has_error()) return curvegp::ToStatus(result.error());

  for (const curvegp::v1::TargetPrediction& target : result.prediction().targets()) {
    const curvegp::v1::Estimate& estimate = target.estimate();
    std::cout << target.target() << " = " << estimate.mean() << ", 95% interval "
              << estimate.lower() << " to " << estimate.upper() << "\n";
  }
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: curvegp-example HOST:PORT MODEL < VALUES\n";
    return 2;
  }
  const absl::Status status = PrintPrediction(argv[1], argv[2]);
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
