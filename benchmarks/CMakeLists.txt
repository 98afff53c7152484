find_package(benchmark REQUIRED)
get_property(libraries GLOBAL PROPERTY CROWNHEAD_LIBRARIES)

# Each NAME_benchmark.cpp is a program of that name.
file(GLOB sources CONFIGURE_DEPENDS *_benchmark.cpp)
foreach(source ${sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${libraries} benchmark::benchmark_main fmt::fmt)
endforeach()
