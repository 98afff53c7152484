add_executable(solve EXCLUDE_FROM_ALL solve.cpp)
target_link_libraries(solve PRIVATE crownhead_generator)

add_executable(vectors EXCLUDE_FROM_ALL vectors.cpp)
target_include_directories(vectors PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(vectors PRIVATE -O2 -fno-strict-aliasing -Wno-unused)
