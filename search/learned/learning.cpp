#include "crownhead/search/learning.hpp"

#include <fmt/format.h>

#include "crownhead/notation/fen.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/file.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"
#include "search/learned/evaluation_file.hpp"
#include "search/learned/self_play.hpp"

namespace crownhead {
namespace {

/// The evaluation stands still during a round of games, so that they can be played side by side.
constexpr std::size_t tasks_a_round = 32;
constexpr std::size_t examples_a_task = 128;
constexpr double first_rate = 0.12;

}  // namespace

TablebaseOptions cache_for_learning() { return {.cache_bytes = static_cast<std::size_t>(default_memory() / 4)}; }

double learning_cpu_seconds(const Variant& variant, std::uint64_t positions) {
  // Measured in English and international draughts. Most of it goes with the number of moves.
  const double seconds_a_square = variant.has_kings() && variant.flies(Piece::king) ? 2.2e-7 : 1.1e-7;
  return static_cast<double>(positions) * seconds_a_square * variant.board().square_count();
}

Learned learn_evaluation(const Tablebase& tablebase, const LearningOptions& options) {
  using namespace searching;
  if (options.positions < 1 || options.positions > LearningOptions::most_positions) {
    throw InvalidInput(fmt::format("an evaluation is learned from 1 to {} positions, not {}",
                                   count_text(LearningOptions::most_positions), count_text(options.positions)));
  }
  if (options.focus) require_legal(tablebase.variant(), *options.focus);
  const std::filesystem::path file = evaluation_path(tablebase);
  if (!may_write_in(file.parent_path())) throw StorageError("cannot write in " + file.parent_path().string());
  const Schooling schooling = schooling_from(tablebase, options);
  const auto table_pieces = static_cast<int>(schooling.table_pieces);
  LearnedEvaluation evaluation(tablebase.variant());
  std::array<std::vector<Example>, tasks_a_round> examples;
  with_threads(options.threads, [&] {
    for (std::uint64_t seen = 0; seen < options.positions;) {
      if (options.stop.stop_requested()) throw Cancelled("the learning was stopped");
      const double share_done = static_cast<double>(seen) / static_cast<double>(options.positions);
      if (options.on_progress) options.on_progress(share_done);
      parallel_for(tasks_a_round, [&](std::size_t task) {
        SelfPlay self_play(evaluation, tablebase.plain(), table_pieces, options.focus, seen + task);
        examples[task].clear();
        for (std::size_t games = 0; games < examples_a_task && examples[task].size() < examples_a_task; ++games)
          self_play.play_game(examples[task]);
      });
      // The positions of one game are alike, so the tasks take turns.
      const auto rate = static_cast<float>(first_rate * (1 - share_done));
      const std::size_t most = std::ranges::max(examples, {}, &std::vector<Example>::size).size();
      std::uint64_t studied = 0;
      for (std::size_t nth = 0; nth < most; ++nth) {
        for (const std::vector<Example>& own : examples) {
          if (nth >= own.size()) continue;
          evaluation.study(own[nth].position, own[nth].prospects, rate);
          ++studied;
        }
      }
      seen += std::max<std::uint64_t>(studied, tasks_a_round * examples_a_task);
    }
  });
  save_evaluation(tablebase, evaluation, schooling);
  tablebase.refresh();
  return {file, options.positions, table_pieces};
}

bool has_more_to_learn(const Tablebase& tablebase, const LearningOptions& options) {
  using namespace searching;
  if (!may_write_in(evaluation_path(tablebase).parent_path())) return false;
  const std::optional<Schooling> had = saved_schooling(tablebase);
  const Schooling wanted = schooling_from(tablebase, options);
  // Someone may have spent hours on it. One with a focus was made for a single proof.
  if (had && had->focus == 0 && had->positions > wanted.positions) return false;
  return !had || had->positions < wanted.positions || had->table_pieces < wanted.table_pieces ||
         (options.focus && had->focus != wanted.focus);
}

}  // namespace crownhead
