# The toolchain of the static archive for this machine's Linux.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
