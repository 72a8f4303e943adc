find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)

# Requests into core calls, and results into responses. The server and the command line share it.
curvegp_library(wire
  SOURCES
    arc_length.cc
    components.cc
    coupled.cc
    describe.cc
    kriging.cc
    parse.cc
    predict.cc
    predict_demand.cc
    process.cc
    samples.cc
    suggest.cc
  PUBLIC curvegp::core curvegp::messages)

# The Open Inference Protocol, as a translation to and from the messages above.
curvegp_library(inference
  SOURCES
    inference/inputs.cc
    inference/json_reader.cc
    inference/json_writer.cc
    inference/outputs.cc
    inference/tensors.cc
  PUBLIC curvegp::wire curvegp::standard_messages
  PRIVATE absl::strings nlohmann_json::nlohmann_json simdjson::simdjson)
