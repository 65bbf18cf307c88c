layer(web cold 16 USES base export figure launch raster scene subject views workspace
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

# Defines the texts of page_texts.h as the files of assets/web.
function(read_web_files variable)
  set(all)
  foreach(name ${ARGN})
    set(file ${PROJECT_SOURCE_DIR}/assets/web/${name})
    file(READ ${file} text)
    string(APPEND all "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

read_web_files(body body.html)
read_web_files(style page.css)
read_web_files(script answers.js picture.js figure.js page.js)
file(CONFIGURE OUTPUT page_texts.cpp @ONLY CONTENT [[
#include "web/page_texts.h"
const std::string_view dim3viz::web::page_body = R"web(@body@)web";
const std::string_view dim3viz::web::page_style = R"web(@style@)web";
const std::string_view dim3viz::web::page_script = R"web(@script@)web";
]])
target_sources(web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_texts.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_texts.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
