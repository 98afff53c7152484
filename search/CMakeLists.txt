crownhead_library(search PUBLIC crownhead::probe PRIVATE fmt::fmt PkgConfig::xxhash Threads::Threads)
