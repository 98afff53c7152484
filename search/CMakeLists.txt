crownhead_library(search USES probe threads SUBFOLDERS proving LINKS fmt::fmt PkgConfig::xxhash)
