find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

curvegp_program(load_generator
  SOURCES generator.cc tally.cc
  PRIVATE curvegp::client curvegp::compat curvegp::stubs CLI11::CLI11
          nlohmann_json::nlohmann_json)
target_include_directories(load_generator PRIVATE ${PROJECT_SOURCE_DIR})
