// Prints the OpenBLAS kernel on which curvegp's figures are measured.
#include "curvegp/core/gp/blas.h"

#include <iostream>

int main() { std::cout << curvegp::BlasKernelName() << "\n"; }
