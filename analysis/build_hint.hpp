#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "crownhead/generator/plan.hpp"

// What users are told about tables that are missing and were not built for them.

namespace crownhead {

struct RuledPlan;
class RuledTablebase;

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
[[nodiscard]] Request request_for(std::span<const TableId> tables);
[[nodiscard]] std::vector<TableId> tables_of(const Request& request);

/// 0 threads means every core.
[[nodiscard]] BuildHint build_hint(const Plan& plan, int threads);
/// For the plan of that one table under draw rules.
[[nodiscard]] BuildHint build_hint(const RuledPlan& plan, TableId table, int threads);
/// Reads the head of every table behind these, so it is for messages and not for loops.
[[nodiscard]] BuildHint build_hint(const std::filesystem::path& folder, const Variant& variant,
                                   std::span<const TableId> tables, int threads);

/// "PATH is missing; " and the hint.
[[nodiscard]] std::string missing_text(const std::filesystem::path& path, const BuildHint& hint);
/// The same in place of MissingTable's own message, which knows no cost. The command builds `also_needed` too.
[[nodiscard]] std::string missing_text(const std::filesystem::path& folder, const Variant& variant, TableId table,
                                       int threads, std::vector<TableId> also_needed = {});

/// For a folder without tables: "no tables in FOLDER", and how to build some small ones.
[[nodiscard]] std::string no_tables_text(const std::filesystem::path& folder, const Variant& variant, int threads);
[[nodiscard]] std::string no_tables_text(const RuledTablebase& tablebase);

}  // namespace crownhead
