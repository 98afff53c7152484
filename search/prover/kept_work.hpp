#pragma once

#include <filesystem>

#include "crownhead/search/prover.hpp"
#include "search/prover/proof_table.hpp"

// A table of proofs on the disk: a header, and then the entries in batches, each with a checksum behind it.

namespace crownhead::searching {

/// Replaces the file with the entries that cost most to find, as many as fit. Threads may go on storing meanwhile.
void save_work(const std::filesystem::path& path, const Referee& referee, const ProofTable& table,
               std::uint64_t most_bytes, WorkDone done);

/// Nothing if there is no such file. Throws CorruptTable for one that is damaged, or is of another game or version.
[[nodiscard]] std::optional<WorkDone> load_work(const std::filesystem::path& path, const Referee& referee,
                                                ProofTable& table);

}  // namespace crownhead::searching
