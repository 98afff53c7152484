#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/run_states.hpp"
#include "platform/atomics.hpp"
#include "rules/conversion.hpp"
#include "verify/passes.hpp"

namespace crownhead {
namespace {

/// Finds for each win and loss of a pair the fewest plies of the quiet count within which it is shown to hold. That
/// begins as none, and a sideways step counts only once the position after it has been shown to hold. So nothing rests
/// on itself, and in a right table each comes down to its stored need.
class ProgressProof {
 public:
  explicit ProgressProof(Pass& pass)
      : pass_(pass),
        tablebase_(pass.tablebase),
        referee_(tablebase_.referee()),
        limit_(limits_of(referee_.rules(), pass.material).quiet) {
    halves_.emplace_back(referee_, pass.material);
    if (pass.material != pass.material.swapped()) halves_.emplace_back(referee_, pass.material.swapped());
  }

  void run() {
    for (std::atomic<bool> changed = true; changed.exchange(false);) {
      for (Half& half : halves_) {
        for_each_open(half, [&](const GameState& state, std::size_t place, Findings&) {
          if (improve(half, state, place)) changed = true;
        });
      }
    }
    for_each_open(halves_.front(), [&](const GameState& state, std::size_t, Findings& part) {
      part.add({.position = state.position,
                .text = fmt::format("{} is stored as a {}, but the winning moves only lead round in a circle",
                                    to_fen(referee_, state), name_of(tablebase_.wdl(state)))});
    });
  }

 private:
  static constexpr int not_shown = no_count;

  struct Half {
    Half(const Referee& referee, Material material)
        : index(referee.variant(), material),
          planes(referee.rules(), material),
          plies(index.rows().size() * index.columns().size() * planes.count(), not_shown),
          settled(plies.size()) {}

    [[nodiscard]] std::size_t place_of(const GameState& state) const {
      const auto run_of = [&](const RunStates& runs, Colour colour) {
        return runs.state_of(state.position.army(colour).kings, colour, state.run(colour));
      };
      const Colour mover = state.position.to_move;
      const TableCell cell = index.rank(state.position);
      return (cell.row * index.columns().size() + cell.column) * planes.count() +
             planes.plane(run_of(planes.mover, mover), run_of(planes.waiter, opponent(mover)));
    }

    TableIndex index;
    RunPlanes planes;
    std::vector<std::uint8_t> plies;
    std::vector<std::uint8_t> settled;  ///< it is a draw, or has come down to its need
  };

  template <class Visit>
  void for_each_open(const Half& half, Visit visit) {
    const BlockGrid grid(half.index);
    parallel_for(grid.block_count(), [&](std::size_t block) {
      Findings part;
      half.index.for_each(grid.rows_of(block), grid.columns_of(block), [&](TableCell cell, const Position& position) {
        std::size_t place = (cell.row * half.index.columns().size() + cell.column) * half.planes.count();
        for (int plane = 0; plane < half.planes.count(); ++plane, ++place) {
          if (half.settled[place] != 0) continue;
          GameState state = referee_.start(position);
          state.runs = {
              half.planes.mover.run_of(position.white.kings, Colour::white, plane / half.planes.waiter.count()),
              half.planes.waiter.run_of(position.black.kings, Colour::black, plane % half.planes.waiter.count())};
          visit(state, place, part);
        }
      });
      pass_.hand_in(part);
    });
  }

  /// Returns whether fewer plies are now shown to be enough.
  bool improve(Half& half, const GameState& state, std::size_t place) const {
    const Outcome outcome = tablebase_.wdl(state);
    if (outcome == Outcome::draw) {
      half.settled[place] = 1;
      return false;
    }
    const MoveList moves = referee_.moves(state);
    int plies = outcome == Outcome::win && !moves.empty() ? not_shown : 0;
    for (const Move& move : moves) {
      const int by_move = plies_by(state, move, outcome);
      plies = outcome == Outcome::win ? std::min(plies, by_move) : std::max(plies, by_move);
    }
    if (plies > limit_ || plies >= half.plies[place]) return false;
    store_relaxed(half.plies[place], static_cast<std::uint8_t>(plies));
    half.settled[place] = plies <= 1 || plies <= tablebase_.needs(state).front().quiet ? 1 : 0;
    return true;
  }

  [[nodiscard]] int plies_by(const GameState& state, const Move& move, Outcome outcome) const {
    GameState after = referee_.after(state, move);
    const bool can_recur = !ends_dtc(referee_.variant(), state.position, move) && !move.crowns;
    if (can_recur) after.quiet_left = limit_;
    if (tablebase_.wdl(after) != reversed(outcome)) return not_shown;
    if (!can_recur) return 1;
    const Half& other = Material::of(after.position) == pass_.material ? halves_.front() : halves_.back();
    const int rest = load_relaxed(other.plies[other.place_of(after)]);
    return rest == not_shown ? not_shown : converts(state.position, move) ? 1 : rest + 1;
  }

  Pass& pass_;
  const Tablebase& tablebase_;
  const Referee& referee_;
  int limit_;
  std::vector<Half> halves_;
};

}  // namespace

void prove_progress(Pass& pass) {
  const Limits limits = limits_of(pass.tablebase.rules(), pass.material);
  const bool has_men = pass.material.mover.men + pass.material.waiter.men > 0;
  if (has_men && men_step_sideways(pass.tablebase.variant()) && limits.quiet != no_count && !limits.is_ending()) {
    ProgressProof(pass).run();
  }
}

}  // namespace crownhead
