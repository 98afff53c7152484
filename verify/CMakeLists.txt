crownhead_library(verify USES probe threads SUBFOLDERS rows LINKS fmt::fmt)
crownhead_embed(crownhead_verify digest_files "${PROJECT_SOURCE_DIR}/data/digests.tsv")
