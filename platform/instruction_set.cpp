#include "crownhead/platform/instruction_set.hpp"

#include <algorithm>
#include <cstdlib>

#include "crownhead/platform/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

InstructionSet supported_instruction_set() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("popcnt")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512vbmi2");
    return avx512 ? InstructionSet::avx512 : InstructionSet::avx2;
  }
#endif
  return InstructionSet::portable;
}

}  // namespace

InstructionSet best_instruction_set() {
  const char* const wanted = std::getenv("CROWNHEAD_ISA");
  if (wanted == nullptr || *wanted == '\0') return supported_instruction_set();
  for (const InstructionSet set : {InstructionSet::portable, InstructionSet::avx2, InstructionSet::avx512}) {
    if (name_of(set) == wanted) return std::min(set, supported_instruction_set());
  }
  throw InvalidInput("CROWNHEAD_ISA is " + excerpt(wanted) + "; set it to portable, avx2 or avx512, or unset it");
}

std::string_view name_of(InstructionSet set) {
  return set == InstructionSet::avx512 ? "avx512" : set == InstructionSet::avx2 ? "avx2" : "portable";
}

}  // namespace crownhead
