add_executable(solve EXCLUDE_FROM_ALL solve.cpp)
target_link_libraries(solve PRIVATE crownhead_generator)
