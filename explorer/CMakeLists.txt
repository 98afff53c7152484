crownhead_library(explorer USES analysis LINKS fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

# Beast is headers alone, which not every Boost package describes to CMake. It is slow to compile, so one file has it.
find_path(CROWNHEAD_BOOST_INCLUDE_DIR boost/beast/version.hpp REQUIRED)
target_include_directories(crownhead_explorer SYSTEM PRIVATE "${CROWNHEAD_BOOST_INCLUDE_DIR}")
set_source_files_properties(server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Older releases of Asio fall back on std::result_of, which libc++ does not have in C++20.
set_source_files_properties(server.cpp PROPERTIES COMPILE_DEFINITIONS BOOST_ASIO_HAS_STD_INVOKE_RESULT=1)
if(NOT CROWNHEAD_SANITIZE)
  set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

file(GLOB page CONFIGURE_DEPENDS page/*)
crownhead_embed(crownhead_explorer page_files ${page} "${CMAKE_CURRENT_SOURCE_DIR}/openapi.json")
