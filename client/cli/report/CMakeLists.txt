find_file(CURVEGP_CHART_JS chart.min.js REQUIRED
          PATH_SUFFIXES share/javascript/chart.js lib/node_modules/chart.js/dist)

# The page, its scripts and Chart.js become strings in the program.
set(parts ${CURVEGP_CHART_JS} plots.js figures.js kinds.js sparse.js sections.js coupled.js style.css page.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
foreach(part ${parts})
  cmake_path(GET part STEM name)
  file(READ ${part} ${name})
endforeach()
string(CONFIGURE "${page}" page @ONLY)
configure_file(template.cc.in template.cc @ONLY)

curvegp_library(report
  SOURCES coupled_page.cc html.cc page.cc ${CMAKE_CURRENT_BINARY_DIR}/template.cc
  PUBLIC curvegp::core curvegp::messages
  PRIVATE nlohmann_json::nlohmann_json absl::strings)
