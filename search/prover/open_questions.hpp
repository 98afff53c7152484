#pragma once

#include "search/prover/assessor.hpp"

namespace crownhead::searching {

/// About `count` questions that would decide the root if they went as the proof numbers expect, the hardest first.
/// The same entries give the same questions. Throws OutOfBudget in a thicket of captures.
[[nodiscard]] std::vector<OpenQuestion> open_questions(ProofGround& ground, const GameState& root, std::size_t count);

}  // namespace crownhead::searching
