#pragma once

#include <type_traits>

#include "crownhead/platform/instruction_set.hpp"

// A codec's loops are mostly shifts and bit counts, which the oldest x86 processors lack.

#if defined(__x86_64__)
#include <immintrin.h>
#define CROWNHEAD_X86_CODECS
#define CROWNHEAD_AVX512_CODEC gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx2,bmi,bmi2,lzcnt,popcnt")
#endif

namespace crownhead {

template <InstructionSet Set>
using CompiledFor = std::integral_constant<InstructionSet, Set>;

#ifdef CROWNHEAD_X86_CODECS
template <class Work>
[[gnu::target("avx2,bmi,bmi2,lzcnt,popcnt"), gnu::flatten]] auto with_avx2(Work work) {
  return work(CompiledFor<InstructionSet::avx2>{});
}

template <class Work>
[[CROWNHEAD_AVX512_CODEC, gnu::flatten]] auto with_avx512(Work work) {
  return work(CompiledFor<InstructionSet::avx512>{});
}
#endif

/// Calls `work(CompiledFor<set>)`, which is compiled for each set with all that it calls in its own file.
template <class Work>
auto with_best_instructions(Work work) {
#ifdef CROWNHEAD_X86_CODECS
  static const InstructionSet best = best_instruction_set();
  if (best == InstructionSet::avx512) return with_avx512(work);
  if (best == InstructionSet::avx2) return with_avx2(work);
#endif
  return work(CompiledFor<InstructionSet::portable>{});
}

}  // namespace crownhead
