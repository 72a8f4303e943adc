# What every folder speaks: statuses, matrices and threads.
curvegp_library(base
  SOURCES cgroup.cc symmetric_eigen.cc threads.cc version.cc
  PUBLIC absl::status absl::statusor fmt::fmt Eigen3::Eigen PkgConfig::openblas
  PRIVATE absl::strings TBB::tbb)
target_compile_definitions(curvegp_base
  PUBLIC EIGEN_USE_BLAS
  PRIVATE CURVEGP_VERSION="${PROJECT_VERSION}")

add_subdirectory(analysis)
add_subdirectory(arc)
add_subdirectory(coupled)
add_subdirectory(curves)
add_subdirectory(dataset)
add_subdirectory(formats)
add_subdirectory(gp)
add_subdirectory(models)
add_subdirectory(process)
add_subdirectory(simulation)
add_subdirectory(store)
add_subdirectory(training)

add_library(curvegp_core INTERFACE)
add_library(curvegp::core ALIAS curvegp_core)
target_link_libraries(curvegp_core INTERFACE
  curvegp::analysis
  curvegp::arc
  curvegp::coupled
  curvegp::curves
  curvegp::formats
  curvegp::gp
  curvegp::models
  curvegp::simulation
  curvegp::store
)
