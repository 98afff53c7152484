# The four front ends that a native build has. .ci/web adds the web build.
if(TARGET crownhead_python AND NOT CROWNHEAD_SANITIZE)
  get_target_property(python crownhead_python PYTHON_EXECUTABLE)
  add_test(NAME native_front_ends COMMAND "${python}" -m pytest -q -k "not Web" "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(native_front_ends PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CROWNHEAD=$<TARGET_FILE:crownhead>;CROWNHEAD_C=$<TARGET_FILE:crownhead_c>")
endif()
