# The prober alone: the C++ library, the C API and the drivers in one static library. The targets have the names that
# they have in the whole build.

find_package(Threads REQUIRED)
if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

set(root "${PROJECT_SOURCE_DIR}")
add_library(crownhead_prober STATIC left_out.cpp)
set_target_properties(crownhead_prober PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                                                  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(crownhead_prober PRIVATE fmt::fmt PkgConfig::zstd PkgConfig::xxhash Threads::Threads)

if(WIN32)
  target_link_libraries(crownhead_prober PRIVATE ole32 shell32)
  crownhead_mend_mingw(crownhead_prober)
endif()

# Each folder is compiled as one file, so that an engine's build is not much the longer.
list(FIND CROWNHEAD_FOLDERS probe last)
list(SUBLIST CROWNHEAD_FOLDERS 0 ${last} folders)
foreach(folder ${folders} probe probe/c_api probe/egdb)
  crownhead_sources(sources ${folder})
  list(FILTER sources INCLUDE REGEX "${CROWNHEAD_PROBER_KEEPS_${folder}}")
  target_sources(crownhead_prober PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
target_include_directories(crownhead_prober PRIVATE "${root}/include" "${root}/probe/c_api")
set_source_files_properties("${root}/probe/c_api/c_api.cpp" PROPERTIES COMPILE_DEFINITIONS
                                                                       CROWNHEAD_VERSION="${PROJECT_VERSION}")

function(crownhead_prober_interface name)
  add_library(crownhead_${name} INTERFACE)
  add_library(crownhead::${name} ALIAS crownhead_${name})
  target_link_libraries(crownhead_${name} INTERFACE crownhead_prober)
  target_include_directories(crownhead_${name} INTERFACE ${ARGN})
endfunction()
crownhead_prober_interface(probe "${root}/include")
crownhead_prober_interface(c "${root}/probe/c_api")
crownhead_prober_interface(egdb_8x8 "${root}/probe/egdb/include" "${root}/probe/egdb/include/egdb")
crownhead_prober_interface(egdb_intl "${root}/probe/egdb/include")
target_compile_features(crownhead_probe INTERFACE cxx_std_20)

if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  install(TARGETS crownhead_prober)
  install(FILES "${root}/probe/c_api/crownhead.h" TYPE INCLUDE)
  install(DIRECTORY "${root}/probe/egdb/include/egdb" TYPE INCLUDE)
  foreach(folder platform rules notation indexing probe)
    install(DIRECTORY "${root}/include/crownhead/${folder}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/crownhead")
  endforeach()
endif()
