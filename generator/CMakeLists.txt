crownhead_library(generator USES probe threads LINKS fmt::fmt)

# The same source, compiled once for each instruction set. Vectors that the compiler makes out of neighbouring words
# stall on those words' stores.
set_source_files_properties(kernels/portable.cpp kernels/avx2.cpp kernels/avx512.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-fno-strict-aliasing;-fno-tree-slp-vectorize;-Wno-psabi")
