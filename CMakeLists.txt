cmake_minimum_required(VERSION 3.25)
project(curvegp VERSION 0.1.0 DESCRIPTION "Gaussian-process predictions from curves" LANGUAGES C CXX)

option(CURVEGP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CURVEGP_BUILD_BENCHMARKS "Build the benchmark programs" OFF)
option(CURVEGP_BUILD_FUZZERS "Build the libFuzzer targets, and everything with sanitizers (Clang)" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

find_package(absl REQUIRED)

add_subdirectory(proto)
add_subdirectory(client)
add_subdirectory(core)
add_subdirectory(wire)
add_subdirectory(server)
add_subdirectory(client/cli)

if(CURVEGP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CURVEGP_BUILD_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
if(CURVEGP_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
