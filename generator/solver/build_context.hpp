#pragma once

#include <filesystem>
#include <memory>
#include <set>

#include "crownhead/generator/options.hpp"
#include "generator/kernels/kernels.hpp"
#include "generator/storage/workspace.hpp"

namespace crownhead {

/// What all jobs of one build share. Safe to use from many threads.
class BuildContext {
 public:
  BuildContext(std::filesystem::path folder, const Variant& variant, const GenerateOptions& options,
               std::uint64_t memory, std::uint64_t crossing_memory = 0);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] const GenerateOptions& options() const { return options_; }
  [[nodiscard]] Workspace& workspace() { return workspace_; }
  /// What a job's crossings may take at once, beyond one of them.
  [[nodiscard]] std::uint64_t crossing_memory() const { return crossing_memory_; }

  /// The form in which a table is written.
  [[nodiscard]] Form form_of(TableId table) const;
  [[nodiscard]] Scoring scoring(Metric metric, Scale scale) const;
  [[nodiscard]] std::unique_ptr<Kernels> kernels(Scoring scoring) const;

  [[nodiscard]] std::shared_ptr<const Axis> axis(Force force);
  /// Null for a force without men, and in a game without kings.
  [[nodiscard]] std::shared_ptr<const Axis> crowned_axis(Force force);
  [[nodiscard]] TableIndex index(Material material) { return {variant_, axis(material.mover), axis(material.waiter)}; }
  [[nodiscard]] std::shared_ptr<const KingMoves> king_moves(int kings);
  [[nodiscard]] const LastPieceTargets* last_piece_targets(Piece piece) const {
    return last_piece_[static_cast<int>(piece)].get();
  }

  [[nodiscard]] std::uint64_t panel_size(Force opponent, Metric metric) const {
    return options_.panel_size != 0 ? options_.panel_size : usual_panel_size(opponent.size(), metric);
  }

  /// Notes, before any job runs, that one will read a table in that form.
  void expect_reader(const Workspace::Key& key) { read_.insert(key); }
  [[nodiscard]] bool has_reader(Workspace::Kind kind, TableId table) const { return read_.contains({kind, table}); }

  /// Throws Cancelled if the caller has asked for a stop, or another job has failed.
  void check_stop() const;
  void abandon() { abandoned_ = true; }

 private:
  std::filesystem::path folder_;
  const Variant& variant_;
  const GenerateOptions& options_;
  InstructionSet instructions_;
  Workspace workspace_;
  std::uint64_t crossing_memory_;
  std::set<Workspace::Key> read_;
  std::array<std::unique_ptr<LastPieceTargets>, 2> last_piece_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace crownhead
