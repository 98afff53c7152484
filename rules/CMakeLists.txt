crownhead_library(rules USES platform LINKS fmt::fmt)
