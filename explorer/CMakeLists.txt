pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
crownhead_library(explorer PUBLIC crownhead::generator
                           PRIVATE crownhead::verify fmt::fmt nlohmann_json::nlohmann_json PkgConfig::httplib)

# The page goes into the program as a translation unit of its own, so that editing it rebuilds little.
file(GLOB page CONFIGURE_DEPENDS page/*)
list(APPEND page "${CMAKE_CURRENT_SOURCE_DIR}/openapi.json")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp")
add_custom_command(
  OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${page}" "-DOUTPUT=${embedded}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS ${page} embed.cmake
  COMMENT "Embedding the explorer page"
  VERBATIM)
target_sources(crownhead_explorer PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
