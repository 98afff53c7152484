crownhead_library(compression USES indexing LINKS fmt::fmt PkgConfig::zstd PkgConfig::xxhash)
