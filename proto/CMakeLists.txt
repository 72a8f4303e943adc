# curvegp_proto_library(NAME [STUBS] PROTOS ... [PUBLIC ...]) makes curvegp::NAME from the messages
# of files in this folder or, with STUBS, from their services.
function(curvegp_proto_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STUBS" "" "PROTOS;PUBLIC")
  set(from ${PROJECT_SOURCE_DIR}/proto)
  set(to ${PROJECT_BINARY_DIR}/proto)
  if(arg_STUBS)
    set(suffix grpc.pb)
    set(generator --grpc_out=${to} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  else()
    set(suffix pb)
    set(generator --cpp_out=${to})
  endif()

  add_library(curvegp_${name} STATIC)
  add_library(curvegp::${name} ALIAS curvegp_${name})
  foreach(proto ${arg_PROTOS})
    string(REGEX REPLACE "proto$" ${suffix} stem ${to}/${proto})
    add_custom_command(
      OUTPUT ${stem}.cc ${stem}.h
      COMMAND protobuf::protoc -I ${from} ${generator} ${from}/${proto}
      DEPENDS ${from}/${proto})
    target_sources(curvegp_${name} PRIVATE ${stem}.cc)
  endforeach()
  target_include_directories(curvegp_${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${to}>)
  target_link_libraries(curvegp_${name} PUBLIC protobuf::libprotobuf ${arg_PUBLIC})
endfunction()

curvegp_proto_library(messages
  PROTOS
    curvegp/v1/arc_length.proto
    curvegp/v1/components.proto
    curvegp/v1/coupled.proto
    curvegp/v1/description.proto
    curvegp/v1/kriging.proto
    curvegp/v1/prediction.proto
    curvegp/v1/process.proto
    curvegp/v1/service.proto
    curvegp/v1/suggestion.proto)
curvegp_proto_library(stubs STUBS
  PROTOS curvegp/v1/service.proto
  PUBLIC curvegp::messages gRPC::grpc++)

# The protocols of others, which the server also speaks.
curvegp_proto_library(standard_messages
  PROTOS grpc/health/v1/health.proto grpc/reflection/v1/reflection.proto inference/inference.proto)
