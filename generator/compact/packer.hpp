#pragma once

#include "generator/storage/conversion.hpp"
#include "generator/storage/journal.hpp"

namespace crownhead {

/// Which values a table keeps when it is made compact. Losses alone are enough, and the cheaper half. But after a
/// capture it is mostly the side with fewer pieces that is to move, and its wins save a search for few bytes.
[[nodiscard]] constexpr Form compact_outcome_form(Material material) {
  return material.mover.size() < material.waiter.size() ? Form::whole : Form::losses;
}

/// Makes a pair's tables compact in the newest format, as conversion.hpp says. The journal keeps the models and the
/// finished blocks. Throws StorageError, and leaves the file as it was, if a cell of the new one reads back as another
/// value.
void compact_pair(BuildContext& build, TableId pair, Journal& journal, const ShareListener& listener);

}  // namespace crownhead
