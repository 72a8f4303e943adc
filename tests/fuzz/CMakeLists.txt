add_custom_target(fuzzers)

# curvegp_fuzzer(NAME SOURCES ... PRIVATE ...) makes bin/fuzz_NAME.
function(curvegp_fuzzer name)
  curvegp_program(fuzz_${name} ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

foreach(parser Table ReferenceTable Jcamp Gamry BioLogic ZView)
  string(TOLOWER ${parser} name)
  curvegp_fuzzer(${name} SOURCES formats.cc PRIVATE curvegp::formats)
  target_compile_definitions(fuzz_${name} PRIVATE CURVEGP_PARSER=Read${parser})
endforeach()

curvegp_fuzzer(model_loader SOURCES model_loader.cc PRIVATE curvegp::core curvegp::messages)
curvegp_fuzzer(requests SOURCES requests.cc
  PRIVATE curvegp::compat curvegp::inference curvegp::served_models)
curvegp_fuzzer(rest SOURCES rest.cc PRIVATE curvegp::inference curvegp::served_models)
