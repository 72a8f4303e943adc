find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# What is shared between threads, apart from any transport.
curvegp_library(serving
  SOURCES
    audit_log.cc
    dispatcher.cc
    drift.cc
    memory_budget.cc
    metrics.cc
    model_folder.cc
    plan.cc
    repository.cc
    scheduler.cc
    work_queue.cc
  PUBLIC curvegp::messages curvegp::store prometheus-cpp::core spdlog::spdlog Threads::Threads
  PRIVATE absl::strings simdjson::simdjson)

curvegp_library(server
  SOURCES
    address.cc
    audit_lines.cc
    certificates.cc
    gathered_predictions.cc
    grpc/call.cc
    grpc/grpc_server.cc
    grpc/router.cc
    grpc/stream_call.cc
    grpc/unary_call.cc
    grpc/watch_call.cc
    health.cc
    http/connection.cc
    http/conversation.cc
    http/http_server.cc
    http/inflater.cc
    http/probe.cc
    http/routes.cc
    listener.cc
    logging.cc
    memory_file.cc
    methods.cc
    reflection.cc
    server.cc
    tokens.cc
    watched_file.cc
  PUBLIC curvegp::compat curvegp::inference curvegp::serving
  PRIVATE absl::strings absl::time Boost::headers nlohmann_json::nlohmann_json OpenSSL::SSL
          ZLIB::ZLIB)

# gRPC allocates dozens of times a call, and glibc's allocator takes a seventh of a small call.
# Sanitizers bring their own.
add_library(curvegp_allocator INTERFACE)
if(NOT CURVEGP_BUILD_FUZZERS)
  pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET GLOBAL jemalloc)
  target_link_libraries(curvegp_allocator INTERFACE PkgConfig::jemalloc)
endif()

curvegp_program(curvegp-server SOURCES main.cc
  PRIVATE curvegp_allocator curvegp::server CLI11::CLI11 TBB::tbb)
