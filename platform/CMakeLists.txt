crownhead_library(platform LINKS fmt::fmt)
add_subdirectory(threads)
