crownhead_library(search USES probe LINKS fmt::fmt PkgConfig::xxhash)
