crownhead_library(rules PRIVATE fmt::fmt)
