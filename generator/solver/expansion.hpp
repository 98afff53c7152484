#pragma once

#include "generator/storage/conversion.hpp"
#include "generator/storage/journal.hpp"

namespace crownhead {

/// Writes a compact wdl table to that path in the standard form. The journal only puts the blocks into the file's
/// order, and loses what it held. An expansion that is stopped begins the table again.
void expand_table(BuildContext& build, Material material, const std::filesystem::path& path, Journal& journal,
                  const ShareListener& listener);

/// Turns a compact pair of tables back into the standard form, without solving it: what the files leave out takes
/// one ply. Each file is replaced whole, and a probe is right at every stage.
void expand_pair(BuildContext& build, TableId pair, Journal& journal, const ShareListener& listener);

}  // namespace crownhead
