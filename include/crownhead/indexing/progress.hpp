#pragma once

#include <cstdint>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// How far a build or a check of many tables has come.
struct Progress {
  TableId table;            ///< the latest to have advanced
  std::uint64_t positions;  ///< done so far, each metric counted apart
  std::uint64_t total;      ///< in the whole plan
  double seconds;           ///< since the start
  double positions_per_second;
  double seconds_left;
  bool waiting = false;  ///< another process is building `table` in the same folder
  /// Of a build's finished jobs: the share of their work that lay on the longest chain of dependent tasks.
  double longest_chain = 0;
};

}  // namespace crownhead
