#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "crownhead/generator/plan.hpp"
#include "crownhead/probe/tablebase.hpp"

// What users are told about tables that are missing and were not built for them.

namespace crownhead {

/// How to build some tables, or why that cannot be done on this machine.
struct BuildHint {
  std::string command;   ///< ready to paste; empty if there is an obstacle
  std::string obstacle;  ///< a limit of the index, the memory or the disk, or a damaged table
  Cost cost;
  double seconds = 0;            ///< on the clock
  std::string read_only_folder;  ///< the tables' folder, if this process may not write in it

  /// "it takes about 5 min, 8.8 GB of memory and 6.6 GB of disk to build with: ..." or "it cannot be built here: ..."
  [[nodiscard]] std::string text() const;
};

/// Asks for these tables, and leaves those that are there as they are.
[[nodiscard]] Request request_for(std::span<const TableId> tables, const DrawRules& rules);

/// "about 5 min, 8.8 GB of memory and 6.6 GB of disk"
[[nodiscard]] std::string price_text(const Cost& cost, double seconds);

/// 0 threads means every core.
[[nodiscard]] BuildHint build_hint(const Plan& plan, int threads);
/// For these tables under the tablebase's rules. It reads the head of every table behind them, so it is not for loops.
[[nodiscard]] BuildHint build_hint(const Tablebase& tablebase, std::span<const TableId> tables, int threads);

/// In place of MissingTable's own message, which knows no cost: "PATH is missing; " and the hint.
[[nodiscard]] std::string missing_text(const std::filesystem::path& folder, const Variant& variant,
                                       const MissingTable& missing, const BuildHint& hint);
[[nodiscard]] std::string missing_text(const Tablebase& tablebase, const MissingTable& missing, int threads);

/// For a folder without tables: "no tables in FOLDER", and how to build some small ones.
[[nodiscard]] std::string no_tables_text(const Tablebase& tablebase, int threads);

}  // namespace crownhead
