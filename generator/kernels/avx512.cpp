#if defined(__x86_64__)
#include "generator/kernels/prelude.hpp"

#define CROWNHEAD_VECTOR_BYTES 64
#define CROWNHEAD_TARGET \
  "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx2,bmi,bmi2,popcnt"
#define CROWNHEAD_INSTRUCTIONS InstructionSet::avx512
#define CROWNHEAD_MAKE_KERNELS avx512_kernels
#include "generator/kernels/all.inl"
#endif
