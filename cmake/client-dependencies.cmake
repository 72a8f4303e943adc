# What curvegp::client links. Read by this build and by find_package(curvegp).
find_package(absl REQUIRED)
# Debian's Protocol Buffers has no CMake package of its own, and later ones need theirs.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
