#pragma once

#include "crownhead/oracle/oracle.hpp"
#include "crownhead/verify/verifier.hpp"

namespace crownhead {

/// Writes the certificate of what the prover has shown of a state, which must be something, and returns how many
/// positions it gives a move for. The prover has this tablebase. Of the options it takes the threads, the memory, the
/// progress and the stop. Throws as Prover::strategy() does, and StorageError.
std::uint64_t write_certificate(const std::filesystem::path& path, const Tablebase& tablebase, Prover& prover,
                                const GameState& state, Proof proof, const VerifyOptions& options);

/// The same for what an oracle has proved, into a folder. Returns the file, which is named after the state.
[[nodiscard]] std::filesystem::path write_certificate_in(const std::filesystem::path& folder, Oracle& oracle,
                                                         const GameState& state, Proof proof);

/// Sixteen digits that tell the state from any other of its game.
[[nodiscard]] std::string file_stem_for(const Referee& referee, const GameState& state);

}  // namespace crownhead
