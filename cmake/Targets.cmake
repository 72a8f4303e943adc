function(curvegp_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)
endfunction()

# curvegp_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes curvegp::NAME.
function(curvegp_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(curvegp_${name} STATIC ${arg_SOURCES})
  add_library(curvegp::${name} ALIAS curvegp_${name})
  curvegp_configure(curvegp_${name})
  target_link_libraries(curvegp_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# curvegp_program(NAME SOURCES ... [PRIVATE ...]) makes bin/NAME.
function(curvegp_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_executable(${name} ${arg_SOURCES})
  curvegp_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
endfunction()
