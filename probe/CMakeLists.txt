crownhead_library(probe PUBLIC crownhead::compression PRIVATE fmt::fmt Threads::Threads)
