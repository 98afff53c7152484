#pragma once

#include <memory>
#include <vector>

#include "generator/solver/build_context.hpp"
#include "generator/storage/journal.hpp"

namespace crownhead {

/// Solved tables of one metric and scale, as the solver reads them. They come from memory while they are there.
/// Otherwise they are read from the disk, by a TableReader.
/// For one job's use; its members run parallel loops of their own.
class SolvedTables {
 public:
  /// A material's captures, with all that they read held in memory.
  struct Captures {
    CaptureSetting setting;
    std::shared_ptr<const Axis> victims;
    std::array<CaptureMap::Smaller, 2> smaller;
    std::vector<std::shared_ptr<const void>> held;
  };

  SolvedTables(BuildContext& build, Scoring scoring);

  [[nodiscard]] const Kernels& kernels() const { return *kernels_; }
  [[nodiscard]] Scoring scoring() const { return scoring_; }

  /// The axis of `own` in a table against `opponent`, cut as all tables of these piece counts are.
  [[nodiscard]] std::vector<Panel> panels(const Axis& own, Force opponent) const;

  /// A sheet of the table `material`: the rows are its waiter's, the columns its mover's.
  /// A table that is still being solved is read from its journal.
  [[nodiscard]] std::shared_ptr<const Sheet> sheet(Material material, IndexRange rows, IndexRange columns,
                                                   const Journal* journal = nullptr);
  /// The same from the stored values and the captures alone: what a file leaves to one ply of steps counts as a draw.
  [[nodiscard]] std::shared_ptr<const Sheet> stored_sheet(Material material, IndexRange rows, IndexRange columns,
                                                          const Journal* journal);
  /// Either sheet, cut down to its ArrivalRows.
  [[nodiscard]] std::shared_ptr<const Sheet> arrivals(Material material, IndexRange rows, IndexRange columns,
                                                      bool stored_only = false);
  /// Keeps a sheet that has just been solved, and its arrivals, for as long as there is room.
  void keep(Material material, const std::shared_ptr<const Sheet>& sheet);
  /// Says that no more men will step into a sheet.
  void release_sheet(Material material, IndexRange rows, IndexRange columns);
  void release_arrivals(Material material, IndexRange rows, IndexRange columns);

  /// Gives the smaller tables in place of the plain ones, if it is not empty.
  using TableFinder = std::function<std::shared_ptr<const WholeTable>(Material)>;
  [[nodiscard]] std::unique_ptr<const Captures> captures(Material material, const TableFinder& find = {});
  /// Plays the captures of a rectangle of the mover's positions.
  [[nodiscard]] CaptureScores capture_scores(const Captures& captures, IndexRange rows, IndexRange columns);

 private:
  [[nodiscard]] Workspace::Key key(Workspace::Kind kind, Material material, ArmyIndex row = 0,
                                   ArmyIndex column = 0) const;
  [[nodiscard]] std::shared_ptr<const Sheet> cut_to_arrivals(Material material, const Sheet& sheet);
  [[nodiscard]] std::shared_ptr<const WholeTable> whole_table(Material material);
  [[nodiscard]] std::shared_ptr<const CaptureMap> whole_map(Force force);
  [[nodiscard]] std::array<CaptureMap::Smaller, 2> smaller_than(Force force,
                                                                std::vector<std::shared_ptr<const void>>& held);

  BuildContext& build_;
  Scoring scoring_;
  std::unique_ptr<Kernels> kernels_;
};

}  // namespace crownhead
