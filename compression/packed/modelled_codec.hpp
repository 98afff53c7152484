#pragma once

#include "compression/packed/packed_file.hpp"
#include "compression/packed/run_codec.hpp"
#include "indexing/stored_cells.hpp"

// The compact coding of a wdl block in formats 1 and 2. Most results turn on two or three pieces, so a position nearly
// always has the value of one in which some other piece stands a square away. Each cell is coded given six such
// neighbours.

namespace crownhead {

/// Whether a wdl block is in this coding rather than in run lengths.
[[nodiscard]] bool is_modelled(const EncodedBlock& block);

/// Throws MalformedBytes.
[[nodiscard]] PackedOutcomes decode_modelled(const EncodedBlock& block, const BlockPlace& place);

}  // namespace crownhead
