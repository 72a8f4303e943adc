# find_package(curvegp [COMPONENTS client core]) gives curvegp::client and curvegp::core.
# Without components it gives all that were installed.

set(_curvegp_parts client)
set(_curvegp_core_targets ${CMAKE_CURRENT_LIST_DIR}/core-targets.cmake)
if(EXISTS ${_curvegp_core_targets} AND (NOT curvegp_FIND_COMPONENTS
                                        OR "core" IN_LIST curvegp_FIND_COMPONENTS))
  list(APPEND _curvegp_parts core)
endif()

foreach(_curvegp_part IN LISTS _curvegp_parts)
  include(${CMAKE_CURRENT_LIST_DIR}/${_curvegp_part}-dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/${_curvegp_part}-targets.cmake)
  set(curvegp_${_curvegp_part}_FOUND TRUE)
endforeach()

foreach(_curvegp_part IN LISTS curvegp_FIND_COMPONENTS)
  if(curvegp_FIND_REQUIRED_${_curvegp_part} AND NOT curvegp_${_curvegp_part}_FOUND)
    set(curvegp_FOUND FALSE)
    set(curvegp_NOT_FOUND_MESSAGE "This installation has no component \"${_curvegp_part}\".")
  endif()
endforeach()
