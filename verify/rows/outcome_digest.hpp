#pragma once

#include "crownhead/platform/instruction_set.hpp"
#include "verify/findings.hpp"
#include "verify/rows/table_rows.hpp"

namespace crownhead::checking {

/// Adds up the wdl digest's terms for the blocks of one strip of columns.
class StripDigest {
 public:
  explicit StripDigest(const BlackStrip& columns, InstructionSet instructions = best_instruction_set());

  [[nodiscard]] std::uint64_t of(const StoredBlock& block) const;

 private:
  alignas(64) std::array<std::uint64_t, Axis::wide_strip> keys_{};
  InstructionSet instructions_;
};

/// The wdl digest alone. A thread holds one block at a time, and for a compact table the replies that `tables` keeps.
void digest_outcomes(Pass& pass, TableRows& tables);

}  // namespace crownhead::checking
