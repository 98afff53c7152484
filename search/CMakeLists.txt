crownhead_library(search USES probe threads LINKS fmt::fmt PkgConfig::xxhash)
