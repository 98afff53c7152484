#include "platform/processor.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <algorithm>

#include "crownhead/platform/errors.hpp"
#include "platform/text.hpp"

// The compiler's own tests, not a library's, since the prober needs this file and must build with zstd, xxHash and fmt.

namespace crownhead {

#ifdef __x86_64__
namespace {

/// AMD's families before 0x19, and Hygon's 0x18, which is the same design.
bool is_before_zen_3() {
  unsigned version = 0;
  unsigned maker = 0;
  unsigned unused = 0;
  __cpuid(0, unused, maker, unused, unused);
  __cpuid(1, version, unused, unused, unused);
  constexpr unsigned hygon = 0x6f677948;
  const unsigned family = (version >> 8 & 15) + (version >> 20 & 255);
  return (maker == signature_AMD_ebx || maker == hygon) && family < 0x19;
}

}  // namespace

Processor Processor::of_this_machine() {
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("popcnt");
  if (!avx2) return {};
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
                      __builtin_cpu_supports("avx512vpopcntdq");
  static const bool slow = is_before_zen_3();  // asked once, since a virtual machine takes long over it
  return {.supported = avx512 ? InstructionSet::avx512 : InstructionSet::avx2, .deposits_slowly = slow};
}
#else
Processor Processor::of_this_machine() { return {}; }
#endif

InstructionSet Processor::choose(std::string_view wanted) const {
  if (wanted.empty()) return deposits_slowly ? InstructionSet::portable : supported;
  for (const InstructionSet set : {InstructionSet::portable, InstructionSet::avx2, InstructionSet::avx512}) {
    if (name_of(set) == wanted) return std::min(set, supported);
  }
  throw InvalidInput("CROWNHEAD_ISA is " + excerpt(wanted) + "; set it to portable, avx2 or avx512, or unset it");
}

}  // namespace crownhead
