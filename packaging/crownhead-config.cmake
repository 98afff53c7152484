# find_package(crownhead [COMPONENTS ...]) gives these targets; all of them if no component is named.
#
#   c          crownhead::c, the shared C library. Needs nothing else.
#   egdb       crownhead::egdb_8x8 and crownhead::egdb_intl, shared drivers with Kingsrow's interfaces. Need nothing else.
#   probe      crownhead::probe and the C++ libraries under it. Needs fmt, toml++, zstd and xxHash.
#   generator  those, and crownhead::generator, verify, search, oracle, analysis and hub. Needs oneTBB too.

include(CMakeFindDependencyMacro)

set(_crownhead_wanted ${crownhead_FIND_COMPONENTS})
if(NOT _crownhead_wanted)
  # The static C++ libraries are of no use to a project in C alone.
  set(_crownhead_wanted c)
  if(CMAKE_CXX_COMPILER_LOADED)
    list(APPEND _crownhead_wanted generator)
  endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/c-targets.cmake")
set(crownhead_c_FOUND TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/egdb-targets.cmake")
set(crownhead_egdb_FOUND TRUE)

if("probe" IN_LIST _crownhead_wanted OR "generator" IN_LIST _crownhead_wanted)
  find_dependency(Threads)
  find_dependency(fmt)
  find_dependency(tomlplusplus)
  find_dependency(PkgConfig)
  pkg_check_modules(zstd QUIET IMPORTED_TARGET libzstd)
  pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash)
  if(NOT zstd_FOUND OR NOT xxhash_FOUND)
    set(crownhead_FOUND FALSE)
    set(crownhead_NOT_FOUND_MESSAGE "crownhead's C++ libraries need pkg-config to find libzstd and libxxhash")
    return()
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/probe-targets.cmake")
  set(crownhead_probe_FOUND TRUE)
endif()

if("generator" IN_LIST _crownhead_wanted)
  find_dependency(TBB)
  include("${CMAKE_CURRENT_LIST_DIR}/generator-targets.cmake")
  set(crownhead_generator_FOUND TRUE)
endif()

foreach(_crownhead_component ${crownhead_FIND_COMPONENTS})
  if(crownhead_FIND_REQUIRED_${_crownhead_component} AND NOT crownhead_${_crownhead_component}_FOUND)
    set(crownhead_FOUND FALSE)
    set(crownhead_NOT_FOUND_MESSAGE "unknown component ${_crownhead_component}; there are c, egdb, probe and generator")
  endif()
endforeach()
unset(_crownhead_wanted)
