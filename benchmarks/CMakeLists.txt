find_package(benchmark REQUIRED)
get_property(libraries GLOBAL PROPERTY CROWNHEAD_LIBRARIES)

# Each NAME_benchmark.cpp is a program of that name.
file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
foreach(source ${sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${libraries} benchmark::benchmark_main fmt::fmt)
endforeach()

target_sources(generate_benchmark PRIVATE ../tests/support/reference_solver.cpp)
add_dependencies(probe_benchmark crownhead crownhead_c)
target_compile_definitions(probe_benchmark PRIVATE CROWNHEAD_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(probe_benchmark PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(driver_benchmark PRIVATE crownhead::c crownhead::egdb_8x8 crownhead::egdb_intl)
