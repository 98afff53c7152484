crownhead_library(probe USES compression LINKS fmt::fmt Threads::Threads)
add_subdirectory(c_api)
add_subdirectory(egdb)
