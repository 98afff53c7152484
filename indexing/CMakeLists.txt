crownhead_library(indexing USES notation LINKS fmt::fmt)
