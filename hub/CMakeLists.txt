crownhead_library(hub USES search LINKS fmt::fmt Threads::Threads)
