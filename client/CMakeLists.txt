# The thin client: it links gRPC and the messages, never the core.
curvegp_library(client
  SOURCES
    channel.cc
    client.cc
    prediction_stream.cc
  PUBLIC curvegp::messages absl::status absl::statusor
  PRIVATE curvegp::compat curvegp::stubs absl::strings)

curvegp_program(curvegp-example SOURCES example/predict.cc PRIVATE curvegp::client)
