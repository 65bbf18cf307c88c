# Fails if a file under `folder` includes a header from outside the `allowed` layers, which are
# separated by commas.
cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" allowed "${allowed}")
file(GLOB layers RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*)
list(APPEND layers .. app assets bench kernels src tests)

file(GLOB_RECURSE files ${folder}/*.h ${folder}/*.cpp ${folder}/*.cu ${folder}/*.cuh)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^[ \t]*#[ \t]*include")
  foreach(line IN LISTS lines)
    if(line MATCHES "[\"<](([^/\">]+)/[^\">]*)" AND CMAKE_MATCH_2 IN_LIST layers
        AND NOT CMAKE_MATCH_2 IN_LIST allowed)
      message(SEND_ERROR "${file} includes ${CMAKE_MATCH_1}, but its layer may not use "
        "${CMAKE_MATCH_2}. Move what both need to a lower layer, as docs/architecture.md describes.")
    endif()
  endforeach()
endforeach()
