#include <iostream>

#include "curvegp/core/gp/blas.h"
#include "gmock/gmock.h"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const absl::Status status = curvegp::PrepareBlas(); !status.ok()) {
    std::cerr << status << "\n";
    return 1;
  }
  return RUN_ALL_TESTS();
}
