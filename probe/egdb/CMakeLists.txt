# Older engines' message functions take a plain char*, and egdb.h passes them as those that take a const one.
if(CROWNHEAD_SANITIZE MATCHES "undefined")
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
endif()

add_library(crownhead_drivers STATIC database.cpp driver.cpp)
target_link_libraries(crownhead_drivers PUBLIC crownhead_probe fmt::fmt)

foreach(driver egdb_8x8 egdb_intl)
  set(library crownhead_${driver})
  add_library(${library} SHARED ${driver}.cpp)
  add_library(crownhead::${driver} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${driver} SOVERSION 1 DEFINE_SYMBOL EGDB_EXPORTS)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE crownhead_drivers)
  if(NOT APPLE AND NOT WIN32)
    target_link_options(${library} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    set_target_properties(${library} PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  endif()
endforeach()

# Engines include this one as "egdb.h".
target_include_directories(crownhead_egdb_8x8 PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include/egdb>)
if(WIN32)
  # The name by which engines that are already built load Kingsrow's.
  set_target_properties(crownhead_egdb_8x8 PROPERTIES PREFIX "" RUNTIME_OUTPUT_NAME egdb64)
endif()
