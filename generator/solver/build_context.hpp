#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "crownhead/generator/options.hpp"
#include "generator/kernels/kernels.hpp"
#include "generator/solver/block_notes.hpp"
#include "generator/storage/workspace.hpp"

namespace crownhead {

class SolvedTables;

/// Which of a sheet's values are sure to be right. The others may count as draws. That does not depend on the form of
/// the table's file, which another job or build may change at any time.
enum class Known : std::uint8_t {
  all,
  losses,
  kept_half,  ///< those that the older compact form keeps between equal forces
};

/// Which of a table's values are meant. generator/ruled/entries.hpp says what the entries under draw rules are.
enum class Entries : std::uint8_t {
  plain,  ///< those without draw rules
  fresh,
  all,
  worst,  ///< each cell's, over all entries
  best,
  notes,  ///< no sheet, but its BlockNotes, whose readers are counted in the same way
};

/// One of a table's sheets.
struct SheetName {
  TableId table;
  bool arrivals = false;  ///< cut down to its ArrivalRows
  Known known = Known::all;
  Entries entries = Entries::plain;

  friend auto operator<=>(const SheetName&, const SheetName&) = default;
};

/// What a build may take.
struct Allowance {
  std::uint64_t memory;            ///< for its workspace
  std::uint64_t side_by_side = 0;  ///< of that, for a job's patches and crossings beyond one of each
  std::uint64_t spare_disk = 0;    ///< for sheets that wait for later jobs
};

/// What all jobs of one build share. Safe to use from many threads.
class BuildContext {
 public:
  BuildContext(std::filesystem::path folder, const Variant& variant, const GenerateOptions& options,
               const Allowance& allowance);
  BuildContext(const BuildContext&) = delete;
  BuildContext& operator=(const BuildContext&) = delete;
  ~BuildContext();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const GenerateOptions& options() const { return options_; }
  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] Pager& pager() { return pager_; }
  [[nodiscard]] const Allowance& allowance() const { return allowance_; }

  /// The form in which a table is written.
  [[nodiscard]] Form form_of(TableId table) const;
  [[nodiscard]] SolvedTables& solved(Metric metric = Metric::wdl, Scale scale = Scale::outcomes);

  [[nodiscard]] std::shared_ptr<const Axis> axis(Force force);
  /// Null for a force without men, and in a game without kings.
  [[nodiscard]] std::shared_ptr<const Axis> crowned_axis(Force force);
  [[nodiscard]] TableIndex index(Material material) { return {variant_, axis(material.mover), axis(material.waiter)}; }
  [[nodiscard]] std::shared_ptr<const KingMoves> king_moves(int kings);
  [[nodiscard]] const LastPieceTargets* last_piece_targets(Piece piece) const {
    return last_piece_[static_cast<int>(piece)].get();
  }

  /// The places that a panel of `own` aims for, and the panels, in a table against `opponent`.
  [[nodiscard]] std::uint64_t panel_size(Force opponent, Metric metric);
  [[nodiscard]] std::vector<Panel> panels(const Axis& own, Force opponent, Metric metric) {
    return cut_into_panels(own, panel_size(opponent, metric));
  }

  /// Notes that one more job, or one fewer, is still to read a sheet.
  void count_reader(const SheetName& sheet, int change);
  [[nodiscard]] int readers(const SheetName& sheet) const;
  [[nodiscard]] bool has_reader(const SheetName& sheet) const { return readers(sheet) > 0; }
  /// Null if no job is to read them.
  [[nodiscard]] std::shared_ptr<BlockNotes> notes(Material material);
  /// Lets go of what no job will read.
  void tidy();

  /// Throws Cancelled if the caller has asked for a stop, or another job has failed.
  void check_stop() const;
  void abandon() { abandoned_ = true; }

 private:
  std::filesystem::path folder_;
  const Variant& variant_;
  const GenerateOptions& options_;
  InstructionSet instructions_;
  Workspace workspace_;
  Pager pager_;
  Allowance allowance_;
  mutable std::mutex mutex_;
  std::map<SheetName, int> readers_;
  std::map<Material, std::shared_ptr<BlockNotes>> notes_;
  std::map<std::pair<Metric, Scale>, std::unique_ptr<SolvedTables>> solved_;
  std::array<std::unique_ptr<LastPieceTargets>, 2> last_piece_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace crownhead
