#include "platform/processor.hpp"

#include <cpuinfo.h>

#include <algorithm>

#include "crownhead/platform/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {

Processor Processor::of_this_machine() {
  if (!cpuinfo_initialize()) return {};
  if (!cpuinfo_has_x86_avx2() || !cpuinfo_has_x86_bmi() || !cpuinfo_has_x86_bmi2() || !cpuinfo_has_x86_popcnt()) {
    return {};
  }
  const bool avx512 = cpuinfo_has_x86_avx512f() && cpuinfo_has_x86_avx512bw() && cpuinfo_has_x86_avx512dq() &&
                      cpuinfo_has_x86_avx512vl() && cpuinfo_has_x86_avx512vbmi2() && cpuinfo_has_x86_avx512vpopcntdq();
  const cpuinfo_uarch design = cpuinfo_get_uarch(0)->uarch;
  return {.supported = avx512 ? InstructionSet::avx512 : InstructionSet::avx2,
          .deposits_slowly = design == cpuinfo_uarch_excavator || design == cpuinfo_uarch_zen ||
                             design == cpuinfo_uarch_zen2 || design == cpuinfo_uarch_dhyana};
}

InstructionSet Processor::choose(std::string_view wanted) const {
  if (wanted.empty()) return deposits_slowly ? InstructionSet::portable : supported;
  for (const InstructionSet set : {InstructionSet::portable, InstructionSet::avx2, InstructionSet::avx512}) {
    if (name_of(set) == wanted) return std::min(set, supported);
  }
  throw InvalidInput("CROWNHEAD_ISA is " + excerpt(wanted) + "; set it to portable, avx2 or avx512, or unset it");
}

}  // namespace crownhead
