if(WIN32)
  crownhead_library(platform LINKS fmt::fmt ole32 shell32 ws2_32 mswsock)
else()
  crownhead_library(platform LINKS fmt::fmt)
endif()

# FindIconv would settle for the C library's, although GNU's header hides that where it lies beside fmt's, as in conda.
find_library(CROWNHEAD_LIBICONV iconv)
if(CROWNHEAD_LIBICONV)
  target_link_libraries(crownhead_platform PRIVATE "${CROWNHEAD_LIBICONV}")
endif()

crownhead_mend_mingw(crownhead_platform)

add_subdirectory(threads)
