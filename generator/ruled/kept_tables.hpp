#pragma once

#include <map>
#include <memory>

#include "generator/ruled/grid_words.hpp"
#include "generator/solver/build_context.hpp"
#include "indexing/run_states.hpp"

namespace crownhead {

/// A table under draw rules, as captures and men's steps reach it: with a fresh quiet count, and no run for the side
/// that has just moved. What is left to vary is the *entry*: the ending count if there is one, else the mover's run.
class KeptTable {
 public:
  KeptTable(BuildContext& build, const DrawRules& rules, Material material);

  [[nodiscard]] static int entry_count(const DrawRules& rules, Material material);
  /// Whether other entries than the fresh one are read while the table is solved, and after.
  [[nodiscard]] static bool reads_every_entry(const DrawRules& rules, Material material);
  [[nodiscard]] static bool keeps_every_entry(const DrawRules& rules, Material material);

  [[nodiscard]] const TableIndex& index() const { return index_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] const RunStates& runs() const { return runs_; }
  [[nodiscard]] int fresh_entry() const { return limits_.is_ending() ? limits_.ending : 0; }
  /// Null for an entry that nothing reads.
  [[nodiscard]] const std::shared_ptr<const Sheet>& sheet(int entry) const { return sheets_[entry]; }

  /// Whether a move from another material can reach more than the fresh entry.
  [[nodiscard]] bool varies(const Limits& from) const { return runs_.count() > 1 || from.runs_on_into(limits_); }
  /// The entry after a move from another material, given its ending count before and this table's mover's run after.
  [[nodiscard]] int entry_from(const Limits& from, int ending_left, int run) const {
    if (!limits_.is_ending()) return run;
    return from.runs_on_into(limits_) ? std::min(ending_left - 1, limits_.ending) : limits_.ending;
  }

  /// The two bits of a position for the side that has just moved: 1 wins, 2 does not lose.
  [[nodiscard]] unsigned score(int entry, TableCell cell) const;
  /// Each cell's worst or best score over all entries. Not for several threads.
  [[nodiscard]] const std::shared_ptr<const Sheet>& bound(bool best);

  /// Lets go of what only its own solving has read.
  void finish();

 private:
  [[nodiscard]] std::shared_ptr<const Sheet> new_sheet() const;

  Workspace& workspace_;
  TableIndex index_;
  Limits limits_;
  RunStates runs_;
  bool keeps_every_entry_;
  std::vector<std::shared_ptr<const Sheet>> sheets_;
  std::array<std::shared_ptr<const Sheet>, 2> bounds_;
};

using KeptTables = std::map<Material, KeptTable>;

}  // namespace crownhead
