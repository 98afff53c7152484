# Clang with libc++ 16, which is as near to Apple's tools of 2023 as Linux comes. It is for the tests alone.
set(CMAKE_C_COMPILER clang-16)
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_EXE_LINKER_FLAGS_INIT "")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "")
