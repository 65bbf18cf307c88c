layer(display PUBLIC gpu glad::glad glfw PRIVATE assets)
target_compile_definitions(display PUBLIC GLFW_INCLUDE_NONE)
