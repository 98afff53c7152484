#pragma once

#include "compression/block_reader.hpp"
#include "generator/solver/build_context.hpp"

// Writing solved tables again in another form or format. Each file is replaced whole, and a probe is right at every
// stage. The caller holds the pair's journal, and `listener` is told the share that is done.

namespace crownhead {

using ShareListener = std::function<void(double share)>;

/// Throws MissingTable and CorruptTable.
[[nodiscard]] BlockReader open_blocks(BuildContext& build, TableId table);

/// Makes a pair of wdl tables compact: one side to move is left to a search of one ply, and the other is coded more
/// tightly.
void compact_pair(BuildContext& build, Material pair, const ShareListener& listener);

/// Brings those of a pair's files that are in an older format to the newest.
void upgrade_pair(BuildContext& build, TableId pair, const ShareListener& listener);

}  // namespace crownhead
