crownhead_library(verify USES probe threads LINKS fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
crownhead_embed(crownhead_verify digest_files "${PROJECT_SOURCE_DIR}/data/digests.tsv")
