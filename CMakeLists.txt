cmake_minimum_required(VERSION 3.22)
project(crownhead VERSION 0.2.0 DESCRIPTION "Endgame tablebases for draughts and its variants" LANGUAGES C CXX)

option(CROWNHEAD_PROBER_ONLY "Build only the prober, as one static library that needs zstd, xxHash and fmt" OFF)
option(CROWNHEAD_TESTS "Build the tests" OFF)
option(CROWNHEAD_BENCHMARKS "Build the benchmarks" OFF)
option(CROWNHEAD_PYTHON "Build the Python module" OFF)
option(CROWNHEAD_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
set(CROWNHEAD_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/targets.cmake)

if(CROWNHEAD_PROBER_ONLY)
  add_subdirectory(packaging/prober)
  return()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Each folder is one target. Its CMakeLists.txt says which of those before it it may use.
foreach(folder platform rules notation indexing compression probe generator verify search oracle analysis
               hub explorer cli python packaging)
  add_subdirectory(${folder})
endforeach()

if(CROWNHEAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CROWNHEAD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(CROWNHEAD_SANITIZE)
  include(cmake/sanitized.cmake)
endif()
