find_package(Catch2 REQUIRED)

# A test program links the library of its folder's name, and those helpers whose headers it includes.
function(crownhead_test_helper name)
  add_library(crownhead_test_${name} STATIC support/${name}.cpp)
  target_link_libraries(crownhead_test_${name} PUBLIC ${ARGN})
endfunction()
crownhead_test_helper(support crownhead_notation Catch2::Catch2WithMain fmt::fmt nlohmann_json::nlohmann_json)
crownhead_test_helper(tables crownhead_test_support crownhead_generator crownhead_verify)
crownhead_test_helper(program crownhead_test_support)
target_compile_definitions(crownhead_test_support PRIVATE CROWNHEAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(crownhead_test_program PRIVATE CROWNHEAD_PROGRAM="$<TARGET_FILE:crownhead>")
add_dependencies(crownhead_test_program crownhead)
if(NOT CROWNHEAD_SANITIZE)
  # Tests are long and run once: compiling them costs more than running them.
  target_compile_options(crownhead_test_support PUBLIC -O1)
endif()

# A folder's *_test.cpp files make one program. Tests tagged [large] are too slow under a sanitizer, and those tagged
# [.long] run only when asked for. A folder with a CMakeLists.txt adds tests of other kinds.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE crownhead_test_support)
    if(TARGET crownhead_${folder})
      target_link_libraries(${folder}_tests PRIVATE crownhead_${folder})
    endif()
    foreach(source ${sources})
      file(STRINGS "${source}" helpers REGEX "^#include \"tests/support/")
      list(TRANSFORM helpers REPLACE ".*/([a-z]+)\\.hpp.*" "crownhead_test_\\1")
      target_link_libraries(${folder}_tests PRIVATE ${helpers})
    endforeach()
    if(CROWNHEAD_SANITIZE)
      add_test(NAME ${folder} COMMAND ${folder}_tests "~[large]~[.]")
      set_tests_properties(${folder} PROPERTIES ENVIRONMENT
                           "TSAN_OPTIONS=halt_on_error=1 suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/tsan.supp")
    else()
      add_test(NAME ${folder} COMMAND ${folder}_tests)
    endif()
  endif()
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()

# The longest tests start first, so that the others run beside them.
set_tests_properties(generator PROPERTIES COST 100)
