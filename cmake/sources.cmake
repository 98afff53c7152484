# The one list of sources. The whole build, the prober alone, the web build and the fuzzers all take theirs from here.

# The libraries, each after those that it uses.
set(CROWNHEAD_FOLDERS platform rules notation indexing compression probe generator verify search oracle analysis hub
                      explorer)

# A library is the .cpp files of its folder, and of these subfolders.
set(CROWNHEAD_SUBFOLDERS_platform posix)
if(WIN32)
  set(CROWNHEAD_SUBFOLDERS_platform windows)
endif()
set(CROWNHEAD_SUBFOLDERS_compression paged learned packed)
set(CROWNHEAD_SUBFOLDERS_generator plan solver kernels storage ruled compact)
set(CROWNHEAD_SUBFOLDERS_verify rows)
set(CROWNHEAD_SUBFOLDERS_search alpha_beta learned prover)
set(CROWNHEAD_SUBFOLDERS_analysis books claims explain find pages reasons solutions solving statistics training)
set(CROWNHEAD_SUBFOLDERS_web platform)

# The prober alone takes of these two folders only what needs no further library.
set(CROWNHEAD_PROBER_KEEPS_platform "/(text|file|file_steps|libstdcxx|mapped_words|pages|user)\\.cpp$")
set(CROWNHEAD_PROBER_KEEPS_notation
    "/(bitboards|fen|game_state|game_type|move_text|position_words|rule_source|square_names|typed_text)\\.cpp$")

# The web build leaves out what a browser lacks, and what web/platform/ replaces.
set(CROWNHEAD_WEB_LEAVES_OUT
    "/(browser|cgroup|console|input_stream|machine|mapped_words|processor|signals|server|avx2|avx512)\\.cpp$")

# Sets RESULT to the whole paths of a folder's sources. FOLDER is relative to the project.
function(crownhead_sources result folder)
  set(patterns "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  foreach(subfolder ${CROWNHEAD_SUBFOLDERS_${folder}})
    list(APPEND patterns "${PROJECT_SOURCE_DIR}/${folder}/${subfolder}/*.cpp")
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()
