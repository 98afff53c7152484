target_link_libraries(platform_tests PRIVATE crownhead_threads $<$<BOOL:${WIN32}>:ntdll>)
add_test(NAME uses COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/check-uses" "${CMAKE_COMMAND}"
                           "${PROJECT_SOURCE_DIR}/cmake/check_uses.cmake")
