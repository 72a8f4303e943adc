// Prints the OpenBLAS kernel and the Highway target on which curvegp's figures are measured.
#include "curvegp/core/gp/blas.h"

#include <iostream>

#include "curvegp/core/gp/simd.h"

int main() {
  std::cout << curvegp::BlasKernelName() << "\n" << curvegp::simd::InstructionSet() << "\n";
}
