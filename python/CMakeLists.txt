if(NOT CROWNHEAD_PYTHON)
  return()
endif()

# Machines often have several Pythons, and the tests need one that can run them.
if(NOT SKBUILD AND NOT Python_EXECUTABLE)
  foreach(candidate python3 /usr/bin/python3)
    execute_process(COMMAND ${candidate} -c "import sys, numpy, pytest; print(sys.executable, end='')"
                    OUTPUT_VARIABLE found RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set(Python_EXECUTABLE "${found}" CACHE FILEPATH "The Python to build for")
      break()
    endif()
  endforeach()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
Python_add_library(crownhead_python MODULE WITH_SOABI ${bindings} batch.cpp)
get_property(libraries GLOBAL PROPERTY CROWNHEAD_LIBRARIES)
list(REMOVE_ITEM libraries crownhead_explorer)
target_link_libraries(crownhead_python PRIVATE ${libraries} pybind11::headers fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(crownhead_python PRIVATE CROWNHEAD_VERSION="${PROJECT_VERSION}")

# pybind11 is slow to compile, so it is read once. The loops over arrays, in batch.cpp, are compiled apart.
set(package "${CMAKE_CURRENT_BINARY_DIR}/crownhead")
set_target_properties(crownhead_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY "${package}"
                                                  PYTHON_EXECUTABLE "${Python_EXECUTABLE}")
target_compile_options(crownhead_python PRIVATE -O1)
set_source_files_properties(batch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)

# With these links, PYTHONPATH=build/PRESET/python imports the package as it is being edited.
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/crownhead" crownhead/*.py)
foreach(module ${modules})
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/crownhead/${module}" "${package}/${module}" SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS crownhead_python LIBRARY DESTINATION crownhead COMPONENT python)
  install(TARGETS crownhead RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
  if(CROWNHEAD_CARRIED_LICENCES) # those of the libraries that scripts/package then puts into the wheel
    install(DIRECTORY "${CROWNHEAD_CARRIED_LICENCES}/" DESTINATION "${SKBUILD_METADATA_DIR}/licenses" COMPONENT python)
  endif()
endif()
