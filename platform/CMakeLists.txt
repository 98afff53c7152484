option(CROWNHEAD_WITHOUT_ICONV "Know the usual encodings by tables, rather than all of iconv's" ${WIN32})

if(WIN32)
  crownhead_library(platform LINKS fmt::fmt ntdll ole32 shell32 ws2_32 mswsock SUBFOLDERS recoders windows)
else()
  crownhead_library(platform LINKS fmt::fmt SUBFOLDERS recoders posix)
endif()

if(CROWNHEAD_WITHOUT_ICONV)
  include(recoders/single_byte_encodings.cmake)
  target_compile_definitions(crownhead_platform PUBLIC $<BUILD_INTERFACE:CROWNHEAD_WITHOUT_ICONV>)
  target_include_directories(crownhead_platform PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
else()
  # FindIconv would settle for the C library's, although GNU's header hides that where it lies beside fmt's, as in conda.
  find_library(CROWNHEAD_LIBICONV iconv)
  if(CROWNHEAD_LIBICONV)
    target_link_libraries(crownhead_platform PRIVATE "${CROWNHEAD_LIBICONV}")
  endif()
endif()

crownhead_mend_mingw(crownhead_platform)

add_subdirectory(threads)
