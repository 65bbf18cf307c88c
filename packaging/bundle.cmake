# Run by `cmake --install`, with the variables that install.cmake sets: copies the libraries that
# the program loads. Those that it takes from the system's folders are left to the system.
cmake_policy(VERSION 3.25...4.4)

set(lib ${CMAKE_INSTALL_PREFIX}/lib/dim3viz)
cmake_path(GET imgui PARENT_PATH environment_lib)
cmake_path(GET environment_lib PARENT_PATH environment)

# The built files also search the folders that they were linked from.
file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/dim3viz" NEW_RPATH ${program_rpath})
file(RPATH_SET FILE "$ENV{DESTDIR}${lib}/${desktop}" NEW_RPATH ${desktop_rpath})

if(runtime)
  cmake_path(GET runtime FILENAME runtime_name)
  file(RPATH_SET FILE "$ENV{DESTDIR}${lib}/${runtime_name}" NEW_RPATH $ORIGIN)
endif()

if(EXISTS "$ENV{DESTDIR}${lib}/libdim3viz_capture.so")
  file(RPATH_REMOVE FILE "$ENV{DESTDIR}${lib}/libdim3viz_capture.so")
endif()

# ImGui's package links an SDL2 shim, which opens SDL3 at start-up.
file(GLOB opened ${environment_lib}/libSDL3.so.0)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} LIBRARIES ${opened} ${runtime}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|resolv)\\.so)" ${desktop})
list(APPEND libraries ${opened})
list(FILTER libraries EXCLUDE REGEX "^/(usr/)?lib")

set(bundled)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} real)
  set(folder ${lib})
  if(name MATCHES "^lib(GL|X|xcb)")
    set(folder ${lib}/headless)
  endif()
  file(INSTALL DESTINATION ${folder} TYPE FILE MESSAGE_NEVER RENAME ${name} FILES ${real})
  list(APPEND bundled ${real})
  # The compiler's own libraries come with 20 MB of debugging information.
  if(CMAKE_INSTALL_DO_STRIP AND name MATCHES "^lib(stdc\\+\\+|gcc_s)")
    execute_process(COMMAND ${CMAKE_STRIP} --strip-unneeded "$ENV{DESTDIR}${folder}/${name}"
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()

file(GLOB dictionary ${environment}/share/dcmtk*/dicom.dic)
file(INSTALL ${dictionary} DESTINATION ${lib})

include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)
