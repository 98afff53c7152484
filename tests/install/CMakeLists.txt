if(TARGET crownhead_manuals)
  set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
  add_test(NAME install COMMAND sh -c [[rm -rf "$2" && "$0" --install "$1" --prefix "$2" >/dev/null && "$3" "$2"]]
                                "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${prefix}" "${CMAKE_CURRENT_SOURCE_DIR}/check-program")
endif()
