add_library(window STATIC
  window/application.cpp window/application_keys.cpp window/figure_input.cpp window/gui.cpp
  window/key_help.cpp window/launch_panel.cpp
  window/open_dialog.cpp window/saver.cpp window/slides.cpp
  window/status_bar.cpp window/view_panel.cpp
  window/view_tabs.cpp window/widgets.cpp)
target_include_directories(window SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR})
target_link_libraries(window PUBLIC display export workspace ${IMGUI_LIBRARY})

add_executable(dim3viz
  main.cpp command_line.cpp last_scene.cpp scene_options.cpp commands/check.cpp commands/doctor.cpp
  commands/export.cpp commands/info.cpp commands/report.cpp)
target_compile_definitions(dim3viz PRIVATE DIM3VIZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(dim3viz PRIVATE window CLI11::CLI11 nlohmann_json::nlohmann_json)

use_common_headers(window dim3viz)
