find_package(GTest REQUIRED)
include(GoogleTest)

curvegp_library(testing
  SOURCES main.cc testing.cc
  PUBLIC curvegp::gp GTest::gtest GTest::gmock)
target_include_directories(curvegp_testing PUBLIC ${PROJECT_SOURCE_DIR})

# curvegp_test(NAME SOURCES ... PRIVATE ...) makes bin/NAME_test. Tests run in the source folder.
function(curvegp_test name)
  curvegp_program(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE curvegp::testing)
  # Test bodies gain nothing from a slower compile.
  target_compile_options(${name}_test PRIVATE -O1)
  gtest_discover_tests(${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(core)
add_subdirectory(server)
add_subdirectory(wire)

curvegp_library(served_models
  SOURCES served_models.cc
  PUBLIC curvegp::store
  PRIVATE curvegp::simulation curvegp::training TBB::tbb)
target_include_directories(curvegp_served_models PUBLIC ${PROJECT_SOURCE_DIR})
