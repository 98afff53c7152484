crownhead_library(search USES probe threads SUBFOLDERS alpha_beta prover LINKS fmt::fmt PkgConfig::xxhash)
