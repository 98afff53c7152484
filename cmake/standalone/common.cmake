# What the toolchain files in this folder share. A standalone build sees only the libraries that CMakeLists.txt here
# has put in the folder CROWNHEAD_CARRIED, and links them statically.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CROWNHEAD_CARRIED)

set(CMAKE_FIND_ROOT_PATH "${CROWNHEAD_CARRIED}")
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${CROWNHEAD_CARRIED}/lib/pkgconfig")
set(ENV{PKG_CONFIG_PATH} "")
set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF) # or / would lead it to this machine's shared libraries

set(CMAKE_CXX_FLAGS_QUICK_INIT -Og) # sooner compiled than -O0, which leaves far more functions to assemble
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -static")
string(APPEND CMAKE_SHARED_LINKER_FLAGS_INIT " -static-libstdc++ -static-libgcc")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
