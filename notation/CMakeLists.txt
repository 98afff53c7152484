crownhead_library(notation PUBLIC crownhead::rules PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
