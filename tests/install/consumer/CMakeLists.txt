# Programs written against release 0.1.0. Add to them, but never change one to suit a later release.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(crownhead 0.1 REQUIRED)
add_executable(consumer main.cpp headers.cpp)
target_link_libraries(consumer PRIVATE crownhead::generator crownhead::verify crownhead::search)

# Each of these links one target alone, which must bring all that it did in the release.
foreach(target rules notation indexing compression generator verify search)
  add_executable(uses_${target} ${target}.cpp)
  target_link_libraries(uses_${target} PRIVATE crownhead::${target})
endforeach()
