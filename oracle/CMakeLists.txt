crownhead_library(oracle USES generator search LINKS fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
