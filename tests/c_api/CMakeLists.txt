target_link_libraries(c_api_tests PRIVATE crownhead::c)

add_subdirectory("${PROJECT_SOURCE_DIR}/examples" examples)
add_dependencies(c_api_tests engine_c engine_cpp)
set_target_properties(engine_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF COMPILE_OPTIONS -Wpedantic)
if(CROWNHEAD_SANITIZE)
  # The library then needs the sanitizers' run-time for C++, which Clang puts in the program.
  set_target_properties(engine_c PROPERTIES LINKER_LANGUAGE CXX)
endif()
target_compile_definitions(c_api_tests PRIVATE CROWNHEAD_C_LIBRARY="$<TARGET_FILE:crownhead_c>")
