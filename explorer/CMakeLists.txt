pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
crownhead_library(explorer USES analysis LINKS fmt::fmt nlohmann_json::nlohmann_json PkgConfig::httplib)

file(GLOB page CONFIGURE_DEPENDS page/*)
crownhead_embed(crownhead_explorer page_files ${page} "${CMAKE_CURRENT_SOURCE_DIR}/openapi.json")
