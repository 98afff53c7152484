# A project of its own, which links the installed libraries:  cmake -S examples -B out && cmake --build out
cmake_minimum_required(VERSION 3.22)
project(crownhead_examples LANGUAGES C CXX)

if(NOT TARGET crownhead::c)
  find_package(crownhead 0.2 REQUIRED COMPONENTS c probe)
endif()

add_executable(engine_c engine.c)
target_link_libraries(engine_c PRIVATE crownhead::c)

add_executable(engine_cpp engine.cpp)
target_link_libraries(engine_cpp PRIVATE crownhead::probe)
