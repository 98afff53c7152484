# The Debian package: cpack --config build/release/CPackConfig.cmake

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_CONTACT "The crownhead authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Generates, verifies and probes tables of perfect play. Has the crownhead\nprogram, and the C and C++ libraries with their headers.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Only for linking the C++ libraries.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "pkgconf, libfmt-dev, libtomlplusplus-dev, libzstd-dev, libxxhash-dev, libtbb-dev")
include(CPack)
