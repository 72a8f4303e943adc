# Another project that uses curvegp, installed or from a git URL. predict.cc is copied here from
# client/example.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(curvegp GIT_REPOSITORY ${FROM_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(curvegp)
else()
  find_package(curvegp 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(ask predict.cc)
target_link_libraries(ask PRIVATE curvegp::client)

if(TARGET curvegp::core)
  add_executable(embed embed.cc)
  target_link_libraries(embed PRIVATE curvegp::core)
endif()
