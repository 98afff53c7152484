file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)

# commands/NAME.cpp defines NAME_command(), and this list is all that ties it into the program.
set(command_list "")
foreach(command ${commands})
  get_filename_component(name "${command}" NAME_WE)
  string(APPEND command_list "CROWNHEAD_COMMAND(${name}_command)\n")
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${command_list}")

add_executable(crownhead ${sources} ${commands})
target_include_directories(crownhead PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(crownhead PRIVATE CROWNHEAD_VERSION="${PROJECT_VERSION}")
get_property(libraries GLOBAL PROPERTY CROWNHEAD_LIBRARIES)
target_link_libraries(crownhead PRIVATE ${libraries} fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
list(TRANSFORM libraries REPLACE ^crownhead_ "" OUTPUT_VARIABLE folders)
crownhead_check_uses(crownhead cli "cli;${folders}")
