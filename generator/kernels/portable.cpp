#include "generator/kernels/prelude.hpp"

#define CROWNHEAD_VECTOR_BYTES 16
#define CROWNHEAD_INSTRUCTIONS InstructionSet::portable
#define CROWNHEAD_MAKE_KERNELS portable_kernels
#include "generator/kernels/all.inl"
