if(TARGET crownhead_python AND NOT CROWNHEAD_SANITIZE)
  get_target_property(python crownhead_python PYTHON_EXECUTABLE)
  add_test(NAME python COMMAND "${python}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(python PROPERTIES ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CROWNHEAD=$<TARGET_FILE:crownhead>")
endif()
