# Engines as they are written for Kingsrow's drivers.
cmake_minimum_required(VERSION 3.22)
project(kingsrow_engines LANGUAGES C CXX)

if(NOT TARGET crownhead::egdb_8x8)
  find_package(crownhead 0.2 REQUIRED COMPONENTS egdb)
endif()

add_executable(kingsrow_8x8 kingsrow_8x8.c)
target_link_libraries(kingsrow_8x8 PRIVATE crownhead::egdb_8x8)

add_executable(kingsrow_intl kingsrow_intl.cpp)
target_link_libraries(kingsrow_intl PRIVATE crownhead::egdb_intl)

set_target_properties(kingsrow_8x8 kingsrow_intl PROPERTIES C_STANDARD 11 CXX_STANDARD 98
                                                            COMPILE_OPTIONS "-Wall;-Wpedantic;-Werror")
