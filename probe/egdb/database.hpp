#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "crownhead/indexing/material.hpp"

namespace crownhead::egdb {

/// Every ending within both limits has its table.
struct Reach {
  int pieces = 0;
  int per_side = 0;
};

/// What Kingsrow keeps in one directory: the tables of one game and one metric.
struct Database {
  std::filesystem::path folder;
  Variant variant;
  Metric metric;
  std::vector<Material> materials;

  /// The most pieces, up to a limit, and then the most on one side.
  [[nodiscard]] Reach reach(int most_pieces = max_pieces) const;
  /// The command that extends it to so many pieces.
  [[nodiscard]] std::string command_for(int pieces) const;
};

/// What an engine means by a directory: a game's own folder, or a folder of tables and the first of the games that it
/// has. Either may be followed by "dtw" or "mtc", which need not exist, for distances.
/// Throws StorageError, with the command that builds tables.
[[nodiscard]] Database find_database(const char* directory, std::span<const std::string_view> games);

}  // namespace crownhead::egdb
