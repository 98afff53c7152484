# Compiler settings, and the function that turns a folder into a library.

include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_program(CROWNHEAD_CCACHE ccache)
if(CROWNHEAD_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Paths are hashed relative to the checkout, so that checkouts share the cache. A precompiled header holds whole paths.
  set(sharing "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}")
  if(CROWNHEAD_SANITIZE)
    set(sharing CCACHE_SLOPPINESS=pch_defines,time_macros)
  endif()
  # In depend mode a miss does not run the preprocessor twice. Compilers gain from huge pages.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 "${sharing}"
      GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x2000000 "${CROWNHEAD_CCACHE}")
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(--param=ggc-min-heapsize=524288) # KiB; GCC is a little quicker if it collects garbage later
endif()

# Options are given by name, and those left out keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC bug 105329: false alarms inside std::string
endif()
if(MINGW)
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
  add_compile_definitions(_WIN32_WINNT=0x0A00)
  add_compile_options(-Wa,-mbig-obj)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wa,-muse-unaligned-vector-move) # GCC bug 54412: the stack is not aligned for AVX
  endif()
endif()
if(CROWNHEAD_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
# The build type Quick is for short runs on other platforms: it is as small and as soon compiled as a sanitized one.
add_compile_definitions($<$<CONFIG:Quick>:CROWNHEAD_SANITIZED>)
if(CROWNHEAD_SANITIZE)
  add_compile_options(-fsanitize=${CROWNHEAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(CROWNHEAD_SANITIZED _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${CROWNHEAD_SANITIZE})
endif()

# A public header is included as "crownhead/FOLDER/NAME.hpp", here as when installed; any other as "FOLDER/NAME.hpp".
include_directories("${PROJECT_SOURCE_DIR}")

# A step of the target's own would wait for every library that it links, and its compiling with it.
function(crownhead_make_first target step file)
  add_custom_target(crownhead_${step} DEPENDS ${file})
  add_dependencies(${target} crownhead_${step})
endfunction()

# Fails the target's build if the current folder, or the public headers of NAME, include what they may not.
function(crownhead_check_uses target name allowed)
  file(GLOB_RECURSE checked CONFIGURE_DEPENDS *.?pp *.inl "${PROJECT_SOURCE_DIR}/include/crownhead/${name}/*")
  set(script "${PROJECT_SOURCE_DIR}/cmake/check_uses.cmake")
  add_custom_command(
    OUTPUT uses.checked
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${checked}" "-DALLOWED=${allowed}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch uses.checked
    DEPENDS ${checked} "${script}"
    COMMENT "Checking what ${name} includes"
    VERBATIM)
  crownhead_make_first(${target} ${name}_uses uses.checked)
endfunction()

# Makes crownhead_NAME from the sources of the current folder. It may include and link the
# libraries that it USES, and those that they use, and no others of ours. LINKS are other people's libraries.
function(crownhead_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  set(library crownhead_${name})
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  crownhead_sources(sources ${folder})
  add_library(${library} STATIC ${sources})
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${arg_LINKS})

  set(allowed ${name})
  foreach(used ${arg_USES})
    target_link_libraries(${library} PUBLIC crownhead_${used})
    get_target_property(theirs crownhead_${used} CROWNHEAD_ALLOWED)
    list(APPEND allowed ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${library} PROPERTIES CROWNHEAD_ALLOWED "${allowed}" EXPORT_NAME ${name})

  crownhead_check_uses(${library} ${name} "${allowed}")
  set_property(GLOBAL APPEND PROPERTY CROWNHEAD_LIBRARIES ${library})
endfunction()

# Puts platform/windows/libstdcxx.cpp, which the library must have among its sources, to work where it is needed.
function(crownhead_mend_mingw library)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    set(widen _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    target_compile_definitions(${library} PRIVATE CROWNHEAD_WIDEN="__wrap_${widen}")
    target_link_options(${library} INTERFACE "LINKER:--wrap=${widen},--undefined=__wrap_${widen}")
  endif()
endfunction()

# Builds files into a library. Its sources get them from FUNCTION(), which "FUNCTION.hpp" declares.
function(crownhead_embed library function)
  file(CONFIGURE OUTPUT ${function}.hpp CONTENT [[
#pragma once
#include <span>
#include "platform/embedded_file.hpp"
namespace crownhead { std::span<const EmbeddedFile> @function@(); }
]] @ONLY)
  add_custom_command(
    OUTPUT ${function}.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${ARGN}" -DFUNCTION=${function} -DOUTPUT=${function}.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${ARGN} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    COMMENT "Embedding ${function}"
    VERBATIM)
  crownhead_make_first(${library} ${function} ${function}.cpp)
  target_sources(${library} PRIVATE ${function}.cpp)
  target_include_directories(${library} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  set_source_files_properties(${function}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
