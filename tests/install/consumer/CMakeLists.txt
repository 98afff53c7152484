cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(crownhead 0.1 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE crownhead::generator crownhead::verify crownhead::search)
