crownhead_library(verify PUBLIC crownhead::generator PRIVATE fmt::fmt tomlplusplus::tomlplusplus)

# The claims and the digests go into the library, so that an installed program needs no data folder.
file(GLOB bundled CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/data" "${PROJECT_SOURCE_DIR}/data/claims/*.toml")
set(entries "")
foreach(name ${bundled} digests.tsv)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/${name}")
  file(READ "${PROJECT_SOURCE_DIR}/data/${name}" text)
  string(APPEND entries "{\"${name}\", R\"bundled(${text})bundled\"},\n")
endforeach()
file(CONFIGURE OUTPUT bundled_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(crownhead_verify PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
