# The libraries and the explorer's API as one WebAssembly module. web/build runs this under Emscripten.
cmake_minimum_required(VERSION 3.22)
project(crownhead_web LANGUAGES C CXX)

get_filename_component(PROJECT_SOURCE_DIR .. ABSOLUTE)
set(root "${PROJECT_SOURCE_DIR}")
set(tools "${root}/build/web-tools")
set(zstd "${root}/build/sources/libzstd/lib")
include(../cmake/targets.cmake)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
unset(CMAKE_CXX_COMPILER_LAUNCHER) # ccache does nothing for precompiled headers

# A visitor waits for the download as well as for the tables, so only the loops that build them are compiled for speed.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  set(CMAKE_C_FLAGS_RELEASE "-Os -DNDEBUG")
  set(CMAKE_CXX_FLAGS_RELEASE "-Oz -DNDEBUG")
  set(fast -O2)
endif()
add_compile_options(-fwasm-exceptions -msimd128)
# This libc++ keeps std::stop_token among its experiments.
add_compile_definitions(_LIBCPP_ENABLE_EXPERIMENTAL FMT_HEADER_ONLY XXH_INLINE_ALL)
include_directories("${root}/include")
include_directories(SYSTEM "${tools}/include" "${zstd}")

file(GLOB sources "${zstd}/common/*.c" "${zstd}/*compress/*.c")
add_library(zstd STATIC ${sources})
target_compile_definitions(zstd PRIVATE ZSTD_NO_INLINE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
target_compile_options(zstd PRIVATE -w -UXXH_INLINE_ALL)

# Sizes of what is in memory are narrowed to 32 bits, and the native build is the one that heeds warnings.
add_compile_options(-w -Wno-c++11-narrowing)
set(standard_library "${root}/web/platform/standard_library.hpp")

# Left out is what a browser lacks, and what platform/ here replaces.
set(left_out "/(c_api|egdb|threads|windows)/"
             "^/platform/(.*/)?(browser|cgroup|console|input_stream|machine|mapped_words|processor|signals)\\.cpp$"
             "^/explorer/(node_modules/|server\\.cpp$)|/kernels/(avx2|avx512|neon)\\.cpp$")
list(JOIN left_out | left_out)

# Makes one library of some folders, each compiled as one file.
function(compile_folders library)
  add_library(${library} OBJECT)
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_precompile_headers(${library} PRIVATE "${standard_library}" <algorithm> <chrono> <filesystem> <functional> <map>
                            <mutex> <optional> <set> <span> <stop_token> <vector> <fmt/format.h> <fmt/ranges.h>)
  foreach(folder ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/${folder}/*.cpp")
    list(TRANSFORM sources PREPEND /)
    list(FILTER sources EXCLUDE REGEX "${left_out}")
    list(TRANSFORM sources PREPEND "${root}")
    target_sources(${library} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()
compile_folders(building indexing compression generator)
compile_folders(asking platform rules notation probe verify search oracle analysis explorer web)
target_compile_options(building PRIVATE ${fast})
set_source_files_properties("${root}/generator/kernels/portable.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -fno-strict-aliasing
                            COMPILE_DEFINITIONS $<$<NOT:$<CONFIG:Release>>:CROWNHEAD_SANITIZED>)

file(GLOB claims CONFIGURE_DEPENDS "${root}/data/claims/*.toml")
crownhead_embed(asking claim_files ${claims})
crownhead_embed(asking digest_files "${root}/data/digests.tsv")
crownhead_embed(asking page_files "${root}/explorer/openapi.json")

add_executable(module)
target_link_libraries(module PRIVATE building asking zstd)
set(imports "${CMAKE_CURRENT_SOURCE_DIR}/imports.js")
set_target_properties(module PROPERTIES LINK_DEPENDS "${imports}")
target_link_options(module PRIVATE -fwasm-exceptions --no-entry "--js-library=${imports}"
                    -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sFORCE_FILESYSTEM
                    -sEXPORTED_FUNCTIONS=_crownhead_start,_crownhead_ask,_malloc,_free
                    -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,stringToNewUTF8)
# From -O2 on the link runs Binaryen, and the one that conda-forge pairs with this Emscripten is too old for it.
target_link_options(module PRIVATE $<$<CONFIG:Release>:-O1>)
