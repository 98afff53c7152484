#include "crownhead/platform/instruction_set.hpp"

#include <cstdlib>

#include "platform/processor.hpp"

namespace crownhead {

InstructionSet best_instruction_set() {
  const char* const wanted = std::getenv("CROWNHEAD_ISA");
  return Processor::of_this_machine().choose(wanted == nullptr ? "" : wanted);
}

std::string_view name_of(InstructionSet set) {
  return set == InstructionSet::avx512 ? "avx512" : set == InstructionSet::avx2 ? "avx2" : "portable";
}

}  // namespace crownhead
