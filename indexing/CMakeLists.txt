crownhead_library(indexing PUBLIC crownhead::notation PRIVATE fmt::fmt)
