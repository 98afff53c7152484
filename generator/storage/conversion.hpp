#pragma once

#include "compression/block_reader.hpp"
#include "generator/solver/build_context.hpp"

// Writing solved tables again in another form or format. Each file is replaced whole, and a probe is right at every
// stage. The caller holds the pair's journal, and `listener` is told the share that is done.

namespace crownhead {

using ShareListener = std::function<void(double share)>;

/// Throws MissingTable and CorruptTable.
[[nodiscard]] BlockReader open_blocks(BuildContext& build, TableId table);
/// The same for the header and counts alone.
[[nodiscard]] TableFile table_of(const BuildContext& build, TableId table);

/// Codes a table again in the standard form, block by block. That serves for any of format 1 but compact ones, and for
/// compact distances.
void recode_table(BuildContext& build, TableId table, const ShareListener& listener);

/// Does so for those of a pair's files that are standard ones of format 1.
void upgrade_pair(BuildContext& build, TableId pair, const ShareListener& listener);

}  // namespace crownhead
