#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "crownhead/search/learning.hpp"
#include "search/learned/learned_evaluation.hpp"

namespace crownhead::searching {

/// What an evaluation was learned from.
struct Schooling {
  std::uint64_t positions = 0;
  std::uint64_t tables = 0;
  std::uint64_t table_pieces = 0;
  std::uint64_t focus = 0;  ///< half of its key; 0 for none
};

[[nodiscard]] Schooling schooling_from(const Tablebase& tablebase, const LearningOptions& options);

[[nodiscard]] std::filesystem::path evaluation_path(const Tablebase& tablebase);

/// Throws StorageError.
void save_evaluation(const Tablebase& tablebase, const LearnedEvaluation& evaluation, const Schooling& schooling);

// These give nothing if the folder has no evaluation that fits: one of this version and these rules, and whose tables
// are still there, since it knows nothing of their positions. They throw CorruptTable if it is damaged.

[[nodiscard]] std::optional<Schooling> saved_schooling(const Tablebase& tablebase);
[[nodiscard]] std::shared_ptr<const LearnedEvaluation> saved_evaluation(const Tablebase& tablebase);

}  // namespace crownhead::searching
