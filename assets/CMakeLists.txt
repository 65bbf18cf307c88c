add_library(assets STATIC)
target_link_libraries(assets PUBLIC options)
include(lessons.cmake)
include(programs.cmake)
include(puzzles.cmake)

# Defines the function `name` of embedded.h as the bytes of `file`.
function(embed name file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "assets/embedded.h"
std::span<const unsigned char> dim3viz::embedded::@name@() {
  static const unsigned char bytes[] = {@bytes@};
  return bytes;
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_sources(assets PRIVATE ${source})
endfunction()

function(embed_font name file)
  string(TOUPPER DIM3VIZ_${name} variable)
  find_file(${variable} ${file} PATH_SUFFIXES fonts share/fonts/truetype/ibm-plex share/fonts/TTF REQUIRED)
  embed(${name} ${${variable}})
endfunction()

embed_font(font_regular IBMPlexSans-Text.ttf)
embed_font(font_bold IBMPlexSans-SemiBold.ttf)
embed_font(font_mono SourceCodePro-Medium.ttf)
embed(present_vert ${PROJECT_SOURCE_DIR}/shaders/present.vert)
embed(present_frag ${PROJECT_SOURCE_DIR}/shaders/present.frag)

add_subdirectory(examples)
