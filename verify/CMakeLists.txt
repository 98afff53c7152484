crownhead_library(verify PUBLIC crownhead::generator PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
