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
add_compile_definitions(FMT_HEADER_ONLY XXH_INLINE_ALL)
include_directories("${root}/include")
include_directories(SYSTEM "${tools}/include" "${zstd}")

file(GLOB sources "${zstd}/common/*.c" "${zstd}/*compress/*.c")
add_library(zstd STATIC ${sources})
target_compile_definitions(zstd PRIVATE ZSTD_NO_INLINE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
target_compile_options(zstd PRIVATE -w -UXXH_INLINE_ALL)

# Sizes of what is in memory are narrowed to 32 bits, and the native build is the one that heeds warnings.
add_compile_options(-w -Wno-c++11-narrowing)

# Makes one library of some folders, each compiled as one file.
function(compile_folders library)
  add_library(${library} OBJECT)
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_precompile_headers(${library} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map>
                            <mutex> <optional> <set> <span> <vector> <fmt/format.h> <fmt/ranges.h>)
  foreach(folder ${ARGN})
    crownhead_sources(sources ${folder})
    if(NOT folder STREQUAL web)
      list(FILTER sources EXCLUDE REGEX "${CROWNHEAD_WEB_LEAVES_OUT}")
    endif()
    target_sources(${library} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()
set(builders indexing compression generator)
set(askers ${CROWNHEAD_FOLDERS} web)
list(REMOVE_ITEM askers ${builders} hub)
compile_folders(building ${builders})
compile_folders(asking ${askers})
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
# Without it, the linker itself must take the padding out of addresses.
target_link_options(module PRIVATE "$<$<CONFIG:Release>:-O1;-Wl,--strip-debug,--compress-relocations>")
