# One set of flags for every file, and none that names a processor: the binary is portable, and
# Highway and OpenBLAS choose their instructions when it runs.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    unset(CMAKE_CXX_COMPILER_LAUNCHER CACHE)
  endif()
endif()

if(CURVEGP_BUILD_FUZZERS)
  add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                      -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Headers are spelled "curvegp/core/..." both in this tree and once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/curvegp)
foreach(folder client compat core server wire)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/include/curvegp/${folder}
       SYMBOLIC)
endforeach()
