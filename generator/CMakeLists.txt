crownhead_library(generator PUBLIC crownhead::probe PRIVATE fmt::fmt TBB::tbb)

# The same source, compiled once for each instruction set. Vectors that the compiler makes out of neighbouring words
# stall on those words' stores.
set(kernels kernels/portable.cpp kernels/avx2.cpp kernels/avx512.cpp)
target_sources(crownhead_generator PRIVATE ${kernels})
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
                            "-fno-strict-aliasing;-fno-tree-slp-vectorize;-Wno-psabi")

set_source_files_properties(parallel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CROWNHEAD_SANITIZE MATCHES "thread")
  # The sanitizer cannot see inside the system's oneTBB, so this one file tells it what oneTBB guarantees.
  set_source_files_properties(parallel.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=thread;-DCROWNHEAD_TSAN")
endif()
