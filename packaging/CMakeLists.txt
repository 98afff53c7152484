include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS crownhead)
install(FILES ../LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(FILES ../CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY ../docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY ../examples DESTINATION "${CMAKE_INSTALL_DOCDIR}" USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../data/rules DESTINATION "${CMAKE_INSTALL_DATADIR}/crownhead")

# The manual page and the completions are written by the program, so it must run here.
if(NOT CMAKE_CROSSCOMPILING AND NOT CROWNHEAD_SANITIZE)
  set(written "")
  function(crownhead_described format file destination)
    add_custom_command(
      OUTPUT ${file}
      COMMAND crownhead --describe ${format} > ${file}.new
      COMMAND "${CMAKE_COMMAND}" -E rename ${file}.new ${file}
      DEPENDS crownhead
      VERBATIM)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}" DESTINATION "${destination}" ${ARGN})
    set(written ${written} ${file} PARENT_SCOPE)
  endfunction()
  crownhead_described(man crownhead.1 "${CMAKE_INSTALL_MANDIR}/man1")
  crownhead_described(bash crownhead.bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME crownhead)
  crownhead_described(fish crownhead.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
  # Debian's zsh looks in the first of these under /usr, and every zsh in the second under /usr/local.
  crownhead_described(zsh _crownhead "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/_crownhead" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
  add_custom_target(crownhead_manuals ALL DEPENDS ${written})
endif()

# The CMake package has four components, so that an engine needs only what the part that it links needs.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
install(TARGETS crownhead_c EXPORT c INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

install(TARGETS crownhead_egdb_intl EXPORT egdb INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS crownhead_egdb_8x8 EXPORT egdb
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" "${CMAKE_INSTALL_INCLUDEDIR}/egdb")
install(DIRECTORY ../probe/egdb/include/egdb DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

install(DIRECTORY ../include/crownhead DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

foreach(name platform rules notation indexing compression probe)
  add_library(crownhead::${name} ALIAS crownhead_${name})
  install(TARGETS crownhead_${name} EXPORT probe INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endforeach()
foreach(name threads generator verify search oracle analysis hub)
  add_library(crownhead::${name} ALIAS crownhead_${name})
  install(TARGETS crownhead_${name} EXPORT generator)
endforeach()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/crownhead")
foreach(component c egdb probe generator)
  install(EXPORT ${component} NAMESPACE crownhead:: DESTINATION "${package_folder}" FILE ${component}-targets.cmake)
endforeach()
# A project that asks for an earlier 0.x version finds this one.
write_basic_package_version_file(crownhead-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES crownhead-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/crownhead-config-version.cmake"
        DESTINATION "${package_folder}")

# Paths relative to the file itself hold for any prefix, even one that is chosen after configuring.
file(RELATIVE_PATH include_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(crownhead.pc.in crownhead.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/crownhead.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

include(deb.cmake)
