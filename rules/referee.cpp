#include "crownhead/rules/referee.hpp"

#include <fmt/format.h>

#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

int left_of(int limit, int used) { return limit == no_count ? no_count : std::max(0, limit - used); }

}  // namespace

Referee::Referee(Variant variant, DrawRules rules)
    : variant_(std::move(variant)),
      rules_(std::move(rules)),
      has_rules_(rules_.any()),
      shortest_count_(rules_.shortest_count()),
      diagonal_(long_diagonal(variant_.board())) {
  require_playable(variant_, rules_);
}

bool Referee::is_capped(const Position& position, const Limits& limits) const {
  return limits.is_capped(position.mover().all().intersects(diagonal_), position.waiter().all().intersects(diagonal_));
}

int Referee::most_left(const Position& position, const Limits& limits) const {
  return is_capped(position, limits) ? limits.capped_at : limits.ending;
}

int Referee::ending_limit(const Position& position, const Limits& limits) const {
  return limits.capped_limit != no_count && is_capped(position, limits) ? limits.capped_limit : limits.ending;
}

int Referee::longest_ending(const GameState& state) const {
  const Limits limits = rules_.limits(state.position);
  return state.ending_left + limits.ending - ending_limit(state.position, limits);
}

int Referee::safe_plies(const GameState& state) const {
  const int until_capped_limit = longest_ending(state) - rules_.limits(state.position).shortfall();
  return std::clamp(until_capped_limit, 0, std::min(state.plies_left(), shortest_count_));
}

KingRun Referee::checked_run(const Army& army, KingRun run) const {
  if (rules_.king_limit == 0 || run.moves == 0 || (army.men.empty() && run.king == no_square)) return {};
  if (run.moves < 0 || run.moves > rules_.king_limit) {
    throw IllegalPosition(
        fmt::format("a king's run of {} moves: the rules allow at most {}", run.moves, rules_.king_limit));
  }
  if (run.king == no_square && army.kings.size() == 1) run.king = army.kings.first();
  if (run.king.index >= max_squares || !army.kings.contains(run.king)) {
    throw IllegalPosition("a king's run names no king of that side; Black's run comes first, as in +0+246");
  }
  return army.men.empty() ? KingRun{} : run;
}

GameState Referee::start(const Position& position, const UsedCounts& used) const {
  if (!has_rules_) return {position};
  const Limits limits = rules_.limits(position);
  const int ending = used.ending.value_or(used.quiet);
  if (used.quiet < 0 || ending < 0) throw IllegalPosition("the plies used of a count cannot be negative");
  if (limits.is_ending() && ending < used.quiet) {
    throw IllegalPosition(fmt::format("E{} is less than H{}, but whatever starts the ending count starts the quiet one",
                                      ending, used.quiet));
  }
  return {position,
          left_of(limits.quiet, used.quiet),
          std::min(left_of(ending_limit(position, limits), ending), most_left(position, limits)),
          {checked_run(position.white, used.runs[0]), checked_run(position.black, used.runs[1])}};
}

UsedCounts Referee::used(const GameState& state) const {
  const Limits limits = rules_.limits(state.position);
  const int most = most_left(state.position, limits);
  UsedCounts used{.runs = state.runs};
  if (limits.quiet == no_count) {
    if (state.ending_left < most) used.quiet = ending_limit(state.position, limits) - state.ending_left;
    return used;
  }
  used.quiet = limits.quiet - state.quiet_left;
  if (state.ending_left != std::min(left_of(limits.ending, used.quiet), most)) {
    used.ending = limits.ending - state.ending_left;
  }
  return used;
}

bool Referee::bars(const GameState& state, const Move& move) const {
  const KingRun& run = state.run(state.position.to_move);
  return run.king == move.from && run.moves == rules_.king_limit && !move.is_capture();
}

MoveList Referee::moves(const GameState& state) const {
  MoveList moves = legal_moves(variant_, state.position);
  keep_allowed(state, moves);
  return moves;
}

void Referee::keep_allowed(const GameState& state, MoveList& legal) const {
  if (state.plies_left() == 0 && variant_.is_in_play(state.position)) return legal.clear();
  if (state.run(state.position.to_move).moves == 0) return;
  legal.erase_if([&](const Move& move) { return bars(state, move); });
}

/// Before any cap. `limits` are those of the next position.
int Referee::ending_after(const GameState& state, const Move& move, const Position& next, const Limits& limits) const {
  const bool same_material = !move.is_capture() && !move.crowns;
  if (same_material && limits.capped_limit == no_count) return left_of(state.ending_left, 1);
  const Limits earlier = rules_.limits(state.position);
  if (earlier.runs_on_into(limits)) return left_of(state.ending_left, 1);
  if (move.is_capture() || !earlier.crowns_on_into(limits) || (move.crowns && !is_capped(next, limits)))
    return no_count;
  return left_of(ending_limit(next, limits), ending_limit(state.position, earlier) - state.ending_left + 1);
}

GameState Referee::counted_after(const GameState& state, const Move& move) const {
  const Position& before = state.position;
  GameState next{play(before, move), no_count, no_count, state.runs};
  const Limits limits = rules_.limits(next.position);
  const bool quiet = !converts(before, move);
  next.quiet_left = quiet ? left_of(state.quiet_left, 1) : limits.quiet;
  next.ending_left = std::min(ending_after(state, move, next.position, limits), most_left(next.position, limits));

  KingRun& own = next.run(before.to_move);
  const bool limited = quiet && rules_.king_limit > 0 && !before.mover().men.empty();
  own = limited ? KingRun{move.to, own.king == move.from ? own.moves + 1 : 1} : KingRun{};
  KingRun& other = next.run(next.position.to_move);
  if (other.moves > 0 && (move.captured.contains(other.king) || next.position.mover().men.empty())) other = {};
  return next;
}

std::optional<DrawRule> Referee::drawn_by(const GameState& state) const {
  if (state.plies_left() > 0 || !variant_.is_in_play(state.position)) return std::nullopt;
  const auto is_barred = [&](const Move& move) { return bars(state, move); };
  if (std::ranges::all_of(legal_moves(variant_, state.position), is_barred)) return std::nullopt;
  return state.ending_left == 0 ? DrawRule::ending_count : DrawRule::quiet_count;
}

std::uint64_t perft(const Referee& referee, const GameState& state, int depth) {
  if (!referee.rules().any() || depth == 0) return perft(referee.variant(), state.position, depth);
  const MoveList moves = referee.moves(state);
  if (depth == 1) return moves.size();
  std::uint64_t lines = 0;
  for (const Move& move : moves) lines += perft(referee, referee.after(state, move), depth - 1);
  return lines;
}

}  // namespace crownhead
