find_package(benchmark REQUIRED)

# Everything that the suites run.
add_custom_target(benchmarks)
add_dependencies(benchmarks curvegp)

# curvegp_benchmark(NAME SOURCES ... PRIVATE ...) makes bin/bench_NAME.
function(curvegp_benchmark name)
  curvegp_program(bench_${name} ${ARGN})
  add_dependencies(benchmarks bench_${name})
endfunction()

curvegp_benchmark(blas SOURCES blas.cc PRIVATE curvegp::gp)
curvegp_benchmark(call SOURCES call.cc PRIVATE curvegp::client curvegp::wire benchmark::benchmark)
curvegp_benchmark(files SOURCES files.cc PRIVATE curvegp::formats benchmark::benchmark)
curvegp_benchmark(echo SOURCES echo.cc PRIVATE curvegp_allocator curvegp::compat curvegp::stubs)
add_dependencies(benchmarks curvegp-server load_generator)
foreach(name likelihood prediction surface)
  curvegp_benchmark(${name} SOURCES ${name}.cc PRIVATE curvegp::core benchmark::benchmark)
endforeach()
