#pragma once

#include "crownhead/search/learning.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead {

/// As `crownhead learn --json` prints it.
[[nodiscard]] inline Json learned_json(const Learned& learned) {
  return {{"file", learned.file.string()}, {"positions", learned.positions}, {"table_pieces", learned.table_pieces}};
}

}  // namespace crownhead
