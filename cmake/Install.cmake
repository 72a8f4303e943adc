# Two components: "runtime" holds the programs, and "development" the libraries and their headers.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/curvegp)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/curvegp)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)

# Installs curvegp::NAME, and those of our libraries that it links, in the export set `part`.
function(curvegp_install_library name part)
  get_target_property(installed curvegp_${name} CURVEGP_INSTALLED)
  if(installed)
    return()
  endif()
  set_target_properties(curvegp_${name} PROPERTIES EXPORT_NAME ${name} CURVEGP_INSTALLED ON)
  install(TARGETS curvegp_${name} EXPORT ${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  get_target_property(links curvegp_${name} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "curvegp::[a-z_]+" ours "${links}")
  list(TRANSFORM ours REPLACE "curvegp::" "")
  foreach(library ${ours})
    curvegp_install_library(${library} ${part})
  endforeach()
endfunction()

# A part is what find_package takes as a component: curvegp::PART and the packages that it needs.
function(curvegp_install_part part)
  curvegp_install_library(${part} ${part})
  install(EXPORT ${part} NAMESPACE curvegp:: FILE ${part}-targets.cmake DESTINATION ${config_folder})
  install(FILES cmake/${part}-dependencies.cmake DESTINATION ${config_folder})
endfunction()

# Installs the named headers of core/, and those of ours that they include.
function(curvegp_install_core_headers)
  set(pending ${ARGN})
  while(pending)
    list(POP_FRONT pending header)
    if(header IN_LIST done)
      continue()
    endif()
    list(APPEND done ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES core/${header} DESTINATION ${header_folder}/core/${folder})
    file(STRINGS core/${header} includes REGEX "^#include \"curvegp/core/")
    list(TRANSFORM includes REPLACE ".*curvegp/core/(.*)\"" "\\1")
    list(APPEND pending ${includes})
  endwhile()
endfunction()

curvegp_install_part(client)
install(FILES client/client.h client/client_options.h client/prediction_stream.h
        DESTINATION ${header_folder}/client)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/curvegp/v1 DESTINATION ${header_folder}
        FILES_MATCHING PATTERN *.pb.h)
install(DIRECTORY proto/curvegp/v1 DESTINATION ${header_folder})

if(NOT CURVEGP_CLIENT_ONLY)
  curvegp_install_part(core)
  curvegp_install_core_headers(
    analysis/check.h analysis/components.h analysis/evaluate.h analysis/suggestion.h
    arc/arc_length.h coupled/kriging.h gp/blas.h models/model.h models/train.h simulation/battery.h
    simulation/nir.h simulation/weather.h status.h store/model_file.h version.h)
  install(TARGETS curvegp curvegp-server COMPONENT runtime)
  install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT runtime)
endif()

# Programs that follow the docs of 0.1 ask find_package for that version, and must find this one.
write_basic_package_version_file(curvegp-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/curvegp-config.cmake ${PROJECT_BINARY_DIR}/curvegp-config-version.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The curvegp project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME curvegp)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION science)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The curvegp and curvegp-server programs.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libcurvegp-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Static C++ libraries, headers and CMake files.")

# The development package depends on the groups of the one dependency list that the libraries use.
file(READ deploy/packages.txt packages)
set(groups "client")
if(NOT CURVEGP_CLIENT_ONLY)
  list(APPEND groups "core")
endif()
foreach(group ${groups})
  string(REGEX MATCH "\n\\[${group}\\]([^[]*)" section "${packages}")
  string(REGEX MATCHALL "\n[a-z0-9][^\n]*" names "${CMAKE_MATCH_1}")
  list(TRANSFORM names STRIP)
  list(APPEND depends ${names})
endforeach()
list(JOIN depends ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)

include(CPack)
