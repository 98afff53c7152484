# An engine's project that takes in the prober alone.
cmake_minimum_required(VERSION 3.22)
project(engine LANGUAGES C CXX)

set(CROWNHEAD_PROBER_ONLY ON)
add_subdirectory(../../.. crownhead)
if(CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "crownhead chose the engine's build type")
endif()

add_subdirectory(../../../examples examples)
add_subdirectory(../../egdb/engines kingsrow)
