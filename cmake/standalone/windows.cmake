# The toolchain of the zip for Windows.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack,8388608) # as much as a thread has on Linux
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)
if(CMAKE_BUILD_TYPE STREQUAL Quick)
  # Unoptimised objects have many sections, and the time of GNU's tools grows with the square of their number.
  set(CMAKE_AR llvm-ar CACHE STRING "")
  set(CMAKE_RANLIB true CACHE STRING "")
  add_link_options("-B${CMAKE_CURRENT_LIST_DIR}/lld/" -fno-use-linker-plugin)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
