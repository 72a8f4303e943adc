# What curvegp::client links. Read by this build and by find_package(curvegp).
find_package(absl REQUIRED)
find_package(Protobuf MODULE REQUIRED)
find_package(gRPC CONFIG REQUIRED)
