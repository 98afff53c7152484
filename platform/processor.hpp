#pragma once

#include <string_view>

#include "crownhead/platform/instruction_set.hpp"

namespace crownhead {

/// What decides which code a processor runs best.
struct Processor {
  InstructionSet supported = InstructionSet::portable;
  /// Whether PDEP and PEXT run in microcode, a bit at a time, as on AMD's processors before Zen 3.
  bool deposits_slowly = false;

  [[nodiscard]] static Processor of_this_machine();

  /// `wanted` is the value of CROWNHEAD_ISA, or empty for the fastest. Throws InvalidInput.
  [[nodiscard]] InstructionSet choose(std::string_view wanted) const;
};

}  // namespace crownhead
