#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "crownhead/platform/stop.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

struct LearningOptions {
  static constexpr std::uint64_t most_positions = 10'000'000'000;

  std::uint64_t positions = 4'000'000;  ///< to learn from; more make a better evaluation
  int threads = 0;                      ///< 0 for every core; the result is the same for any number
  std::optional<Position> focus;        ///< many of the games begin here, for a long proof of this position
  StopToken stop;
  std::function<void(double share_done)> on_progress;
};

/// An evaluation in a folder of tables.
struct Learned {
  std::filesystem::path file;
  std::uint64_t positions = 0;
  int table_pieces = 0;  ///< the most in any table that it was learned from
};

/// For a tablebase that is opened just to learn from: the games reach all over the largest tables.
[[nodiscard]] TablebaseOptions cache_for_learning();

/// Learns an evaluation of the positions beyond a folder's plain tables, by playing the game into them, and puts it in
/// the folder in place of any other. Every search and prover with that folder is then guided by it, under any draw
/// rules. Throws InvalidInput, Cancelled, CorruptTable or StorageError, and then leaves the folder as it was.
Learned learn_evaluation(const Tablebase& tablebase, const LearningOptions& options = {});

/// About what learning from so many positions takes.
[[nodiscard]] double learning_cpu_seconds(const Variant& variant, std::uint64_t positions);

/// Whether learn_evaluation() would give a better evaluation than the folder has, and the folder can be written to.
[[nodiscard]] bool has_more_to_learn(const Tablebase& tablebase, const LearningOptions& options);

}  // namespace crownhead
