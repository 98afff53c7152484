# Installs the libraries that a standalone build carries, under the names by which the main build looks for them.
# scripts/standalone runs this, with the sources of zstd, oneTBB and fmt in SOURCES, and a built iconv in ICONV.
# The rest are this machine's headers.
cmake_minimum_required(VERSION 3.22)
project(crownhead_carried LANGUAGES C CXX)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${CROWNHEAD_CARRIED}/lib")
set(headers "${CROWNHEAD_CARRIED}/include")
add_compile_options(-w -ffunction-sections)

file(MAKE_DIRECTORY "${headers}")
foreach(path /usr/include/boost /usr/include/catch2 /usr/include/CLI /usr/include/fmt /usr/include/nlohmann
             /usr/include/toml++ /usr/include/xxhash.h "${SOURCES}/libzstd/lib/zstd.h" "${SOURCES}/onetbb/include/oneapi"
             "${SOURCES}/onetbb/include/tbb")
  get_filename_component(name "${path}" NAME)
  file(CREATE_LINK "${path}" "${headers}/${name}" SYMBOLIC)
endforeach()
include_directories("${headers}")

# A static C library cannot load its own iconv's modules, and Windows has no iconv.
if(ICONV)
  file(COPY "${ICONV}/include/iconv.h" DESTINATION "${headers}")
  file(COPY "${ICONV}/lib/libiconv.a" DESTINATION "${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}")
endif()

# Describes TARGET to find_package(PACKAGE). Further arguments are its properties.
function(describe_package package target)
  list(JOIN ARGN "\" \"" properties)
  file(CONFIGURE OUTPUT "${CROWNHEAD_CARRIED}/lib/cmake/${package}/${package}Config.cmake" @ONLY CONTENT [[
if(NOT TARGET @target@)
  add_library(@target@ INTERFACE IMPORTED)
  set_target_properties(@target@ PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "@headers@" "@properties@")
endif()
]])
endfunction()

function(describe_archive package target name)
  describe_package(${package} ${target} INTERFACE_LINK_LIBRARIES "${CROWNHEAD_CARRIED}/lib/lib${name}.a")
endfunction()

function(describe_to_pkg_config name)
  file(CONFIGURE OUTPUT "${CROWNHEAD_CARRIED}/lib/pkgconfig/lib${name}.pc" @ONLY CONTENT [[
Name: @name@
Description: @name@
Version: 0
Cflags: -I"@headers@"
Libs: -L"@CROWNHEAD_CARRIED@/lib" -l@name@
]])
endfunction()

describe_package(tomlplusplus tomlplusplus::tomlplusplus INTERFACE_COMPILE_DEFINITIONS TOML_HEADER_ONLY=1)
describe_package(CLI11 CLI11::CLI11 INTERFACE_COMPILE_FEATURES cxx_std_17)
describe_package(nlohmann_json nlohmann_json::nlohmann_json INTERFACE_COMPILE_FEATURES cxx_std_17)

add_library(fmt STATIC "${SOURCES}/fmtlib/src/format.cc")
describe_archive(fmt fmt::fmt fmt)

file(CONFIGURE OUTPUT xxhash.c CONTENT "#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n#include <xxhash.h>\n")
add_library(xxhash STATIC xxhash.c)
describe_to_pkg_config(xxhash)

file(GLOB sources "${SOURCES}/libzstd/lib/common/*.c" "${SOURCES}/libzstd/lib/*compress/*.c")
add_library(zstd STATIC ${sources})
# Unoptimised, its forced inlining makes it slower to compile than all the rest.
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM $<$<NOT:$<CONFIG:Release>>:ZSTD_NO_INLINE DYNAMIC_BMI2=0>)
describe_to_pkg_config(zstd)

file(GLOB sources "${SOURCES}/onetbb/src/tbb/*.cpp")
list(FILTER sources EXCLUDE REGEX parallel_pipeline) # not used, and it will not compile in one file with the rest
add_library(tbb STATIC ${sources})
set_target_properties(tbb PROPERTIES CXX_STANDARD 17 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(tbb PRIVATE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1)
target_compile_options(tbb PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flifetime-dse=1>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(tbb PRIVATE -mrtm -mwaitpkg)
endif()
describe_archive(TBB TBB::tbb tbb)

# Only for the tests.
file(CONFIGURE OUTPUT catch.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
add_library(catch STATIC EXCLUDE_FROM_ALL catch.cpp)
target_compile_options(catch PRIVATE -O0)
describe_archive(Catch2 Catch2::Catch2WithMain catch)
