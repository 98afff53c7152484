#if defined(__x86_64__)
#include "generator/kernels/prelude.hpp"

#define CROWNHEAD_VECTOR_BYTES 32
#define CROWNHEAD_TARGET "avx2,bmi,bmi2,popcnt"
#define CROWNHEAD_INSTRUCTIONS InstructionSet::avx2
#define CROWNHEAD_MAKE_KERNELS avx2_kernels
#include "generator/kernels/all.inl"
#endif
