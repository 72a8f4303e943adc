curvegp_library(compat
  SOURCES grpc.cc
  PUBLIC gRPC::grpc++ protobuf::libprotobuf
  PRIVATE absl::synchronization)
if(TARGET absl::log_sink_registry)
  target_link_libraries(curvegp_compat
    PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
