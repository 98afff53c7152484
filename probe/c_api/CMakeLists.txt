add_library(crownhead_c SHARED c_api.cpp)
add_library(crownhead::c ALIAS crownhead_c)
# The library's own version counts changes of the C interface, not releases.
set_target_properties(crownhead_c PROPERTIES OUTPUT_NAME crownhead EXPORT_NAME c VERSION 1.2.0 SOVERSION 1
                                             PUBLIC_HEADER "${CMAKE_CURRENT_SOURCE_DIR}/crownhead.h")
target_include_directories(crownhead_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_definitions(crownhead_c PRIVATE CROWNHEAD_VERSION="${PROJECT_VERSION}")
target_link_libraries(crownhead_c PRIVATE crownhead_probe fmt::fmt)

if(APPLE)
  target_link_options(crownhead_c PRIVATE "LINKER:-exported_symbol,_crownhead_*")
elseif(NOT WIN32)
  target_link_options(crownhead_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(crownhead_c PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
