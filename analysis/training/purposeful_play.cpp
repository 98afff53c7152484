#include "analysis/training/purposeful_play.hpp"

#include <algorithm>
#include <unordered_map>

#include "crownhead/rules/move_generator.hpp"
#include "search/key.hpp"

namespace crownhead {
namespace {

/// Deepens a search over won positions until the winner can force its goal.
class WayForwardSearch {
 public:
  WayForwardSearch(const Tablebase& tablebase, const GameState& root, Colour winner, bool keep_pieces,
                   std::uint64_t max_positions)
      : tablebase_(tablebase),
        referee_(tablebase.referee()),
        root_(root),
        root_advancement_(advancement_of(root.position)),
        winner_(winner),
        keep_pieces_(keep_pieces),
        max_positions_(max_positions) {}

  std::vector<Move> line() {
    int plies = 1;
    for (; !forced(root_, plies); ++plies) {
      if (out_of_room() || plies == max_plies) return {};
    }
    max_positions_ *= 2;  // reading the line off takes a few more
    std::vector<Move> moves;
    for (GameState at = root_; plies > 0; --plies) {
      const MoveList choice = referee_.moves(at);
      const auto* const best = std::ranges::find_if(choice, [&](const Move& move) {
        const GameState next = referee_.after(at, move);
        return at.position.to_move == winner_ ? forced(next, plies - 1) : !forced(next, plies - 2);
      });
      if (best == choice.end()) break;
      moves.push_back(*best);
      at = referee_.after(at, *best);
    }
    return moves;
  }

 private:
  static constexpr int max_plies = 200;
  static constexpr int never = max_plies + 1;
  /// Each position may be visited again in every iteration.
  static constexpr std::uint64_t visits_a_position = 16;

  /// On the plies to the goal.
  struct Bounds {
    int at_least = 0;
    int at_most = never;
  };

  /// A collision could only cost the line its brevity: the tables are asked about every move of it.
  static std::uint64_t key_of(const GameState& state) {
    return searching::Key::of(state.position).with_counts_of(state).low;
  }

  [[nodiscard]] bool out_of_room() const {
    return known_.size() > max_positions_ || visits_ > visits_a_position * max_positions_;
  }

  [[nodiscard]] int lead_in(const Position& position) const {
    return position.army(winner_).all().size() - position.army(opponent(winner_)).all().size();
  }

  [[nodiscard]] int advancement_of(const Position& position) const {
    const Board& board = referee_.variant().board();
    int sum = 0;
    for (const Square square : position.white.men | board.turned(position.black.men)) sum += board.advancement(square);
    for (const Square square : position.white.men & board.turned(position.black.men)) sum += board.advancement(square);
    return sum;
  }

  [[nodiscard]] bool is_goal(const Position& position) const {
    const Position& root = root_.position;
    const auto men = [](const Position& at) { return (at.white.men | at.black.men).size(); };
    const bool no_way_back = position.piece_count() != root.piece_count() || men(position) != men(root) ||
                             advancement_of(position) != root_advancement_;
    if (!no_way_back) return false;
    return !keep_pieces_ || (lead_in(position) >= lead_in(root) && !can_capture(referee_.variant(), position));
  }

  [[nodiscard]] Bounds first_bounds(const GameState& state) const {
    if (tablebase_.wdl(state) != (state.position.to_move == winner_ ? Outcome::win : Outcome::loss))
      return {never, never};
    return is_goal(state.position) || referee_.moves(state).empty() ? Bounds{0, 0} : Bounds{1, never};
  }

  bool forced(const GameState& state, int plies) {
    if (plies < 0 || out_of_room()) return false;
    const auto [entry, is_new] = known_.try_emplace(key_of(state));
    Bounds& bounds = entry->second;
    if (is_new) bounds = first_bounds(state);
    if (bounds.at_most <= plies || bounds.at_least > plies) return bounds.at_most <= plies;
    ++visits_;
    const MoveList moves = referee_.moves(state);
    const auto gets_there = [&](const Move& move) { return forced(referee_.after(state, move), plies - 1); };
    if (state.position.to_move == winner_ ? std::ranges::any_of(moves, gets_there)
                                          : std::ranges::all_of(moves, gets_there)) {
      bounds.at_most = std::min(bounds.at_most, plies);
      return true;
    }
    bounds.at_least = plies + 1;
    return false;
  }

  const Tablebase& tablebase_;
  const Referee& referee_;
  GameState root_;
  int root_advancement_;
  Colour winner_;
  bool keep_pieces_;
  std::uint64_t max_positions_;
  std::uint64_t visits_ = 0;
  std::unordered_map<std::uint64_t, Bounds> known_;
};

std::vector<Move> way_forward(const Tablebase& tablebase, const GameState& state) {
  constexpr std::uint64_t max_positions = 1'000'000;
  const Position& position = state.position;
  const Outcome outcome = tablebase.wdl(state);
  if (outcome == Outcome::draw) return {};
  const Colour winner = outcome == Outcome::win ? position.to_move : opponent(position.to_move);
  // Pieces are a burden in a losing game, and one that is about to be taken cannot be kept.
  const bool doomed = position.to_move != winner && can_capture(tablebase.variant(), position);
  if (!tablebase.variant().rules().losing && !doomed) {
    std::vector<Move> line = WayForwardSearch(tablebase, state, winner, true, max_positions).line();
    if (!line.empty()) return line;
  }
  return WayForwardSearch(tablebase, state, winner, false, max_positions).line();
}

}  // namespace

double share_of_mistakes(const Tablebase& tablebase, const GameState& state) {
  const Referee& referee = tablebase.referee();
  const MoveList moves = referee.moves(state);
  const Outcome kept = reversed(tablebase.wdl(state));
  const auto mistakes =
      std::ranges::count_if(moves, [&](const Move& move) { return tablebase.wdl(referee.after(state, move)) != kept; });
  return moves.empty() ? 0 : static_cast<double>(mistakes) / static_cast<double>(moves.size());
}

std::vector<Move> purposeful_line(const Tablebase& tablebase, const GameState& state) {
  if (tablebase.wdl(state) != Outcome::draw) return way_forward(tablebase, state);
  std::vector<Move> best;
  double most = -1;
  for (const Move& move : tablebase.referee().moves(state)) {
    const GameState after = tablebase.referee().after(state, move);
    if (tablebase.wdl(after) != Outcome::draw) continue;
    // Giving a piece away sets no trap, and ends the exercise.
    const double share =
        share_of_mistakes(tablebase, after) + (can_capture(tablebase.variant(), after.position) ? 0 : 1);
    if (share <= most) continue;
    most = share;
    best = {move};
  }
  return best;
}

}  // namespace crownhead
