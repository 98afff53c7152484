crownhead_library(platform LINKS fmt::fmt PkgConfig::cpuinfo)
add_subdirectory(threads)
