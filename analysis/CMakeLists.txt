crownhead_library(analysis USES oracle verify
                  LINKS fmt::fmt tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

file(GLOB claims CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/data/claims/*.toml")
crownhead_embed(crownhead_analysis claim_files ${claims})
