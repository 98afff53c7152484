#pragma once

#include <cstdint>
#include <string_view>

namespace crownhead {

/// The vector code to run. Each includes those before it, and all give the same results.
enum class InstructionSet : std::uint8_t {
  portable,
  avx2,    ///< with BMI2 and POPCNT
  avx512,  ///< F, BW, DQ, VL, VBMI, VBMI2 and VPOPCNTDQ
};

/// The best that this processor has, or a lower one named by the environment variable CROWNHEAD_ISA.
/// Throws InvalidInput if that variable names none.
[[nodiscard]] InstructionSet best_instruction_set();

[[nodiscard]] std::string_view name_of(InstructionSet set);

}  // namespace crownhead
