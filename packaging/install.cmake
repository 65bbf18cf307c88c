# `cmake --install` and CPack: a tree that runs from anywhere. The program finds its libraries by a
# path relative to itself, so it sets nothing in the environment that a child process would inherit.
#
#   bin/dim3viz
#   lib/dim3viz/            libraries, the runtime for users' programs, and DCMTK's dictionary
#   lib/dim3viz/cupti/      CUPTI, for `capture`
#   lib/dim3viz/headless/   OpenGL and X11, for a host that has none
#   share/                  the desktop entry, the icon, the manual and the licences

# Cairo and ImGui link OpenGL and X11, which must be the host's own to work with its drivers; yet
# `export` must start on a server that has neither. This library has no code. It is loaded first,
# and asks for them along a path of its own that ends at our copies.
file(CONFIGURE OUTPUT desktop.cpp CONTENT "")
add_library(dim3viz_desktop SHARED ${PROJECT_BINARY_DIR}/desktop.cpp)
set(CMAKE_LINK_LIBRARY_USING_KEPT "LINKER:--push-state,--no-as-needed;<LINK_ITEM>;LINKER:--pop-state"
  CACHE INTERNAL "Links a library though none of its symbols is used")
set(CMAKE_LINK_LIBRARY_USING_KEPT_SUPPORTED ON CACHE INTERNAL "")
foreach(name GL X11 X11-xcb xcb xcb-render xcb-shm)
  find_library(DESKTOP_${name} ${name})
  mark_as_advanced(DESKTOP_${name})
  if(DESKTOP_${name})
    target_link_libraries(dim3viz_desktop PRIVATE $<LINK_LIBRARY:KEPT,${DESKTOP_${name}}>)
    cmake_path(GET DESKTOP_${name} PARENT_PATH folder)
    target_link_options(dim3viz PRIVATE LINKER:-rpath-link,${folder})
  endif()
endforeach()
# A RUNPATH serves only the library that has it, and an RPATH all that the program loads.
target_link_options(dim3viz_desktop PRIVATE LINKER:--enable-new-dtags)
target_link_options(dim3viz PRIVATE LINKER:--disable-new-dtags)
set(program_rpath $ORIGIN/../lib/dim3viz)
get_target_property(others dim3viz LINK_LIBRARIES)
set_target_properties(dim3viz PROPERTIES
  LINK_LIBRARIES "$<LINK_LIBRARY:KEPT,dim3viz_desktop>;${others}"
  INSTALL_RPATH $ORIGIN:${program_rpath})
set_target_properties(dim3viz_desktop PROPERTIES
  INSTALL_RPATH /usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib:$ORIGIN/headless)
if(TARGET runtime)
  set_target_properties(runtime PROPERTIES INSTALL_RPATH $ORIGIN)
  set(runtime runtime)
  set(runtime_file $<TARGET_FILE:runtime>)
endif()
# Otherwise CMake makes room for the installed path with empty entries, each of which has the built
# program load libraries from the current folder. bundle.cmake cuts the paths down.
set_target_properties(dim3viz dim3viz_desktop ${runtime} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS dim3viz dim3viz_desktop ${runtime}
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib/dim3viz)
install(FILES assets/dim3viz.desktop DESTINATION share/applications)
install(FILES assets/dim3viz.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/dim3viz)
install(DIRECTORY docs assets/lessons DESTINATION share/doc/dim3viz)

# CUPTI has an environment of its own.
set(cupti_records NOTFOUND)
if(TARGET inject AND DEFINED ENV{CUPTI_ROOT})
  set(cupti_records $ENV{CUPTI_ROOT}/../../conda-meta)
endif()

install(CODE "
  set(program [[$<TARGET_FILE:dim3viz>]])
  set(program_rpath [[${program_rpath}]])
  set(runtime [[${runtime_file}]])
  set(desktop $<TARGET_FILE_NAME:dim3viz_desktop>)
  set(desktop_rpath [[$<TARGET_PROPERTY:dim3viz_desktop,INSTALL_RPATH>]])
  set(cupti_records [[${cupti_records}]])
  set(imgui [[${IMGUI_LIBRARY}]])
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
  set(CMAKE_STRIP [[${CMAKE_STRIP}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME dim3viz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
include(CPack)
