#pragma once

#include <memory>
#include <vector>

#include "generator/solver/sheet_shelf.hpp"

namespace crownhead {

/// Solved tables of one metric and scale, as the solver reads them: as paged sheets, whose missing blocks a
/// TableReader makes from the disk. Safe to use from many threads; its members run parallel loops of their own.
class SolvedTables {
 public:
  /// A material's captures, with all that they read.
  struct Captures {
    CaptureSetting setting;
    std::shared_ptr<const Axis> victims;
    std::array<CaptureMap::Smaller, 2> smaller;
    std::vector<std::shared_ptr<const void>> held;
  };

  SolvedTables(BuildContext& build, Scoring scoring, std::unique_ptr<Kernels> kernels);

  [[nodiscard]] const Kernels& kernels() const { return *kernels_; }
  [[nodiscard]] SheetShelf& shelf() { return shelf_; }
  [[nodiscard]] Scoring scoring() const { return scoring_; }
  [[nodiscard]] std::vector<Panel> panels(const Axis& own, Force opponent) const {
    return build_.panels(own, opponent, scoring_.metric);
  }

  /// A sheet of the table `material`, in use while it is held: the rows are its waiter's, the columns its mover's.
  [[nodiscard]] std::shared_ptr<PagedSheet> sheet(Material material, Known known = Known::all);
  /// The arrivals of the table that `material` leads to when a man is crowned; null if none can be.
  [[nodiscard]] std::shared_ptr<PagedSheet> arrivals_from(Material material, Known known = Known::all);
  /// For a table that is being solved. It keeps what the table's own men, or later jobs, will read.
  [[nodiscard]] SheetKeeper keeper(Material material);

  /// Gives the smaller tables in place of the plain ones, if it is not empty.
  using TableFinder = std::function<std::shared_ptr<PagedSheet>(Material)>;
  [[nodiscard]] std::unique_ptr<const Captures> captures(Material material, const TableFinder& find = {});
  /// Plays the captures of a rectangle of the mover's positions.
  [[nodiscard]] CaptureScores capture_scores(const Captures& captures, IndexRange rows, IndexRange columns);

 private:
  class Source;

  [[nodiscard]] std::shared_ptr<const CaptureMap> whole_map(Force force);
  [[nodiscard]] std::array<CaptureMap::Smaller, 2> smaller_than(Force force,
                                                                std::vector<std::shared_ptr<const void>>& held);

  BuildContext& build_;
  Scoring scoring_;
  std::unique_ptr<Kernels> kernels_;
  /// By piece count, so that no more than one large part is read back at a time. Its captures read only smaller ones.
  std::array<std::mutex, max_pieces + 1> long_readings_;
  SheetShelf shelf_;
};

}  // namespace crownhead
