# Each folder of src/ is a layer: one library, which names the other layers that it may use.

# The checks below need not wait for other layers to be built.
set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)

# Makes the build of `target` fail if a file in this folder includes a header of a layer that is
# neither the target itself nor among the further arguments.
function(limit_includes target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp *.cu *.cuh)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  string(JOIN "," allowed ${target} ${ARGN})
  add_custom_command(OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} -Dfolder=${CMAKE_CURRENT_SOURCE_DIR} -Dallowed=${allowed} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${files} ${script} COMMENT "Checking what ${target} includes" VERBATIM)
  target_sources(${target} PRIVATE includes.checked)
endfunction()

# layer(NAME HEAT BATCH HOT files... APART files... USES layers... PUBLIC libraries... PRIVATE libraries...)
# HEAT and BATCH are as for compile_as. The HOT files are hot whatever the rest is, and make the
# target NAME_hot. The caller compiles the APART files.
function(layer name heat batch)
  cmake_parse_arguments(arg "" "" "HOT;APART;USES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources "" ${arg_HOT} ${arg_APART})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC options ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_link_libraries(layers INTERFACE ${name})
  limit_includes(${name} ${arg_USES})
  compile_as(${heat} ${batch} ${name})
  if(arg_HOT)
    add_library(${name}_hot STATIC ${arg_HOT})
    target_link_libraries(${name}_hot PRIVATE options ${arg_USES} ${arg_PUBLIC} ${arg_PRIVATE})
    compile_as(hot ${batch} ${name}_hot)
    target_link_libraries(${name} PRIVATE ${name}_hot)
  endif()
endfunction()

# All of them, for the program and the tests.
add_library(layers INTERFACE)
