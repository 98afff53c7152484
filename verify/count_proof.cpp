#include <fmt/format.h>

#include <algorithm>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/run_states.hpp"
#include "verify/digest_terms.hpp"
#include "verify/passes.hpp"

// A position's stored values are a staircase over the two counts, and so is the best of its moves. Two staircases are
// the same if they agree at each step's corner and just outside it. A move uses up a count or cannot be taken back, so
// no value can rest on itself. Where no count runs, dtc does that job, and for sideways steps prove_progress() does.

namespace crownhead {
namespace {

std::uint64_t digest_key_of_runs(const GameState& state) {
  const auto of = [](KingRun run) -> std::uint64_t { return run.moves == 0 ? 0 : 256 * run.moves + run.king.index; };
  return (of(state.run(Colour::white)) << 32) + (of(state.run(Colour::black)) << 48);
}

/// The counts at which the value is checked.
std::vector<GameState> corners_of(const GameState& fresh, std::span<const Need> needs) {
  std::vector<GameState> states{fresh};
  const auto add = [&](int ending, int quiet) {
    GameState state = fresh;
    if (state.ending_left != no_count) state.ending_left = std::min(ending, fresh.ending_left);
    if (state.quiet_left != no_count) state.quiet_left = std::min(quiet, fresh.quiet_left);
    if (state.plies_left() > 0 && std::ranges::find(states, state) == states.end()) states.push_back(state);
  };
  int quiet = no_count;
  for (const Need need : needs) {
    add(need.ending, need.quiet);
    add(need.ending - 1, quiet);
    quiet = need.quiet - 1;
  }
  if (!needs.empty()) add(no_count, quiet);
  return states;
}

/// Adds one material's positions to the digests, and may compare them with their moves. For one thread's use.
class CountCheck {
 public:
  CountCheck(const Pass& pass, Findings& findings, bool with_moves)
      : tablebase_(pass.tablebase),
        referee_(tablebase_.referee()),
        planes_(referee_.rules(), pass.material),
        findings_(findings),
        with_needs_(pass.distances.dtc),
        with_moves_(with_moves) {}

  /// White is to move.
  void check(const Position& position) {
    ++findings_.positions;
    const Variant& variant = referee_.variant();
    GameState state = referee_.start(position);
    const Outcome outcome = tablebase_.wdl(state);
    ++findings_.outcomes.of(outcome);
    // A probe plays forced captures, and without a king limit it takes the plain draws as they are.
    if (variant.rules().compulsory_capture && can_capture(variant, position)) return;
    const bool plain_draw =
        referee_.rules().king_limit == 0 && outcome == Outcome::draw && tablebase_.plain().wdl(position) == outcome;
    const std::uint64_t key = digest_key(position.white, Colour::white) + digest_key(position.black, Colour::black);
    for (int own = 0; own < planes_.mover.count(); ++own) {
      for (int other = 0; other < planes_.waiter.count(); ++other) {
        state.runs = {planes_.mover.run_of(position.white.kings, Colour::white, own),
                      planes_.waiter.run_of(position.black.kings, Colour::black, other)};
        const std::vector<Need> needs = with_needs_ && !plain_draw ? tablebase_.needs(state) : std::vector<Need>{};
        const Outcome fresh = own + other == 0 ? outcome : tablebase_.wdl(state);
        add_terms(state, key + digest_key_of_runs(state) + digest_result(fresh), needs);
        if (with_moves_ && !plain_draw) compare_with_moves(state, needs);
      }
    }
  }

 private:
  void add_terms(const GameState& fresh, std::uint64_t key, std::span<const Need> needs) {
    findings_.digests[static_cast<int>(Metric::wdl)] += digest_term(key);
    std::uint64_t& sum = findings_.digests[static_cast<int>(Metric::dtc)];
    if (needs.empty()) sum += digest_term(key);
    for (const Need need : needs) {
      // In an ending, what is stored for a quiet count that does not run is no part of the value.
      const int quiet = fresh.ending_left != no_count && fresh.quiet_left == no_count ? 0 : need.quiet;
      sum += digest_term(key + 4 * static_cast<std::uint64_t>(256 * need.ending + quiet));
    }
  }

  void compare_with_moves(const GameState& fresh, std::span<const Need> needs) {
    const MoveList moves = referee_.moves(fresh);
    if (std::ranges::any_of(needs, [&](Need need) { return !need.is_met(fresh.ending_left, fresh.quiet_left); })) {
      return fault(fresh, "is stored as needing more plies than it can have");
    }
    for (const GameState& state : corners_of(fresh, needs)) {
      Outcome due = moves.empty() ? referee_.variant().outcome_without_moves() : Outcome::loss;
      for (const Move* move = moves.begin(); move != moves.end() && due != Outcome::win; ++move) {
        due = std::max(due, reversed(tablebase_.wdl(referee_.after(state, *move))));
      }
      const Outcome stored = tablebase_.wdl(state);
      if (stored != due)
        return fault(state,
                     fmt::format("is stored as a {}, but its moves make it a {}", name_of(stored), name_of(due)));
    }
    if (needs.empty() || fresh.ending_left != no_count) return;
    const int stored = needs.front().quiet;
    const int due = fresh.quiet_left == no_count ? dtc_by(fresh, moves) : moves.empty() ? 0 : std::max(stored, 1);
    if (stored != due) fault(fresh, fmt::format("is stored with dtc {}, but its moves make that {}", stored, due));
  }

  [[nodiscard]] int dtc_by(const GameState& state, const MoveList& moves) const {
    const Outcome outcome = tablebase_.wdl(state);
    int best = outcome == Outcome::win && !moves.empty() ? no_count + 1 : 0;
    for (const Move& move : moves) {
      const Value value = tablebase_.probe(state, move);
      if (value.wdl != outcome) continue;
      const int plies = value.dtc.value().count;
      best = outcome == Outcome::win ? std::min(best, plies) : std::max(best, plies);
    }
    return best;
  }

  void fault(const GameState& state, std::string_view text) {
    findings_.add({.position = state.position, .text = fmt::format("{} {}", to_fen(referee_, state), text)});
  }

  const Tablebase& tablebase_;
  const Referee& referee_;
  RunPlanes planes_;
  Findings& findings_;
  bool with_needs_;
  bool with_moves_;
};

}  // namespace

void check_under_rules(Pass& pass, const VerifyOptions& options) {
  const Variant& variant = pass.tablebase.variant();
  const TableIndex index(variant, pass.material);
  if (options.level == VerifyLevel::sample) {
    return for_each_sample(pass, options.sample_size, options.seed, [&](const Position& position, Findings& part) {
      CountCheck(pass, part, true)
          .check(position.to_move == Colour::white ? position : turned(variant.board(), position));
    });
  }
  const BlockGrid grid(index);
  parallel_for(grid.block_count(), [&](std::size_t block) {
    Findings part;
    CountCheck check(pass, part, options.level == VerifyLevel::deep);
    index.for_each(grid.rows_of(block), grid.columns_of(block),
                   [&](TableCell, const Position& position) { check.check(position); });
    pass.hand_in(part);
  });
  if (options.level == VerifyLevel::deep && pass.findings().wrong == 0) prove_progress(pass);
}

}  // namespace crownhead
