# Keeps a sanitized build and its tests short. It comes after all the targets.

# Optimising instrumented code takes longer than the tests run, except where they spend their time.
# The check of object sizes, which only optimised code has, is slow to compile and left to the address sanitizer.
set(optimising -O1 -fno-sanitize=object-size)
set(optimised rules indexing compression probe search)
list(TRANSFORM optimised PREPEND crownhead_)
foreach(library ${optimised})
  target_compile_options(${library} PRIVATE ${optimising})
endforeach()
file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512_vbmi2 LIMIT_COUNT 1)
set(busiest avx2)
if(has_avx512)
  set(busiest avx512)
endif()
set_property(SOURCE generator/kernels/${busiest}.cpp TARGET_DIRECTORY crownhead_generator APPEND
             PROPERTY COMPILE_OPTIONS ${optimising})

# The rest share one precompiled header. Clang wants their flags to be the header's, so programs too get -fPIC.
if(CROWNHEAD_TESTS AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  find_package(Catch2 REQUIRED)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(crownhead_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
  target_link_libraries(crownhead_precompiled PRIVATE fmt::fmt nlohmann_json::nlohmann_json Catch2::Catch2)
  target_precompile_headers(crownhead_precompiled PRIVATE tests/support/precompiled.hpp)
  target_compile_options(crownhead_precompiled PRIVATE "SHELL:-Xclang -fno-pch-timestamp") # for ccache

  get_property(libraries GLOBAL PROPERTY CROWNHEAD_LIBRARIES)
  list(REMOVE_ITEM libraries ${optimised} crownhead_threads)
  get_directory_property(tests DIRECTORY tests BUILDSYSTEM_TARGETS)
  foreach(target crownhead ${libraries} ${tests})
    target_precompile_headers(${target} REUSE_FROM crownhead_precompiled)
    target_compile_options(${target} PRIVATE -fPIC)
  endforeach()
  set_source_files_properties(generator/kernels/${busiest}.cpp TARGET_DIRECTORY crownhead_generator
                              PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()
