crownhead_library(compression PUBLIC crownhead::indexing PRIVATE fmt::fmt PkgConfig::zstd PkgConfig::xxhash)
