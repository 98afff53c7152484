crownhead_library(notation USES rules LINKS fmt::fmt tomlplusplus::tomlplusplus)
