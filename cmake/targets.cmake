# Compiler settings, and the function that turns a folder into a library.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Paths are hashed relative to the checkout, so that checkouts share the cache.
find_program(CROWNHEAD_CCACHE ccache)
if(CROWNHEAD_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CROWNHEAD_CCACHE}")
endif()

# Options are given by name, and those left out keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC bug 105329: false alarms inside std::string
endif()
if(CROWNHEAD_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(CROWNHEAD_SANITIZE)
  add_compile_options(-fsanitize=${CROWNHEAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(CROWNHEAD_SANITIZED _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${CROWNHEAD_SANITIZE})
endif()

# Headers are included as "crownhead/FOLDER/NAME.hpp", here as when installed.
set(CROWNHEAD_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${CROWNHEAD_INCLUDE_DIR}/crownhead")

function(crownhead_expose_headers)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${CROWNHEAD_INCLUDE_DIR}/crownhead/${folder}" SYMBOLIC)
endfunction()

# Makes crownhead::NAME from the current folder's sources. Further arguments go to target_link_libraries.
function(crownhead_library name)
  crownhead_expose_headers()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(crownhead_${name} STATIC ${sources})
  add_library(crownhead::${name} ALIAS crownhead_${name})
  set_target_properties(crownhead_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(crownhead_${name} PUBLIC cxx_std_20)
  target_include_directories(crownhead_${name} PUBLIC $<BUILD_INTERFACE:${CROWNHEAD_INCLUDE_DIR}>)
  target_link_libraries(crownhead_${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY CROWNHEAD_LIBRARIES crownhead_${name})
endfunction()
