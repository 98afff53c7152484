#pragma once

#include "generator/storage/conversion.hpp"
#include "generator/storage/journal.hpp"

namespace crownhead {

/// Turns a compact pair of wdl tables back into the standard form, without solving it: what the files leave out takes
/// one ply. Each file is replaced whole, and a probe is right at every stage.
void expand_pair(BuildContext& build, Material pair, Journal& journal, const ShareListener& listener);

}  // namespace crownhead
