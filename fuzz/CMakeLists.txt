file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source ${fuzzers})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE crownhead_probe fmt::fmt PkgConfig::xxhash)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# Compiled by itself, the library's checksum() is left out of a program that has its own.
set_source_files_properties(../compression/bytes.cpp TARGET_DIRECTORY crownhead_compression
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
