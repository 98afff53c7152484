#include "analysis/training/purposeful_play.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// Deepens a search over won positions until the winner can force its goal.
class HeadwaySearch {
 public:
  HeadwaySearch(const Tablebase& tablebase, const Position& root, Colour winner, bool keep_pieces,
                std::uint64_t max_positions)
      : tablebase_(tablebase),
        variant_(tablebase.variant()),
        root_(root),
        root_advancement_(advancement_of(root)),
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
    for (Position at = root_; plies > 0; --plies) {
      const MoveList choice = legal_moves(variant_, at);
      const auto* const best = std::ranges::find_if(choice, [&](const Move& move) {
        return at.to_move == winner_ ? forced(play(at, move), plies - 1) : !forced(play(at, move), plies - 2);
      });
      if (best == choice.end()) break;
      moves.push_back(*best);
      at = play(at, *best);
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
  static std::uint64_t key_of(const Position& position) {
    std::uint64_t key = position.to_move == Colour::white ? 1 : 2;
    for (const SquareSet set : {position.white.men, position.white.kings, position.black.men, position.black.kings}) {
      for (const std::uint64_t word : {set.low(), set.high()}) key = std::rotl((key ^ word) * 0x9e3779b97f4a7c15, 31);
    }
    return key;
  }

  [[nodiscard]] bool out_of_room() const {
    return known_.size() > max_positions_ || visits_ > visits_a_position * max_positions_;
  }

  [[nodiscard]] int lead_in(const Position& position) const {
    return position.army(winner_).all().size() - position.army(opponent(winner_)).all().size();
  }

  [[nodiscard]] int advancement_of(const Position& position) const {
    const Board& board = variant_.board();
    int sum = 0;
    for (const Square square : position.white.men | board.turned(position.black.men)) sum += board.advancement(square);
    for (const Square square : position.white.men & board.turned(position.black.men)) sum += board.advancement(square);
    return sum;
  }

  [[nodiscard]] bool is_goal(const Position& position) const {
    const auto men = [](const Position& at) { return (at.white.men | at.black.men).size(); };
    const bool no_way_back = position.piece_count() != root_.piece_count() || men(position) != men(root_) ||
                             advancement_of(position) != root_advancement_;
    if (!no_way_back) return false;
    return !keep_pieces_ || (lead_in(position) >= lead_in(root_) && !can_capture(variant_, position));
  }

  [[nodiscard]] Bounds first_bounds(const Position& position) const {
    if (tablebase_.wdl(position) != (position.to_move == winner_ ? Outcome::win : Outcome::loss)) return {never, never};
    return is_goal(position) || legal_moves(variant_, position).empty() ? Bounds{0, 0} : Bounds{1, never};
  }

  bool forced(const Position& position, int plies) {
    if (plies < 0 || out_of_room()) return false;
    const auto [entry, is_new] = known_.try_emplace(key_of(position));
    Bounds& bounds = entry->second;
    if (is_new) bounds = first_bounds(position);
    if (bounds.at_most <= plies || bounds.at_least > plies) return bounds.at_most <= plies;
    ++visits_;
    const MoveList moves = legal_moves(variant_, position);
    const auto gets_there = [&](const Move& move) { return forced(play(position, move), plies - 1); };
    if (position.to_move == winner_ ? std::ranges::any_of(moves, gets_there) : std::ranges::all_of(moves, gets_there)) {
      bounds.at_most = std::min(bounds.at_most, plies);
      return true;
    }
    bounds.at_least = plies + 1;
    return false;
  }

  const Tablebase& tablebase_;
  const Variant& variant_;
  Position root_;
  int root_advancement_;
  Colour winner_;
  bool keep_pieces_;
  std::uint64_t max_positions_;
  std::uint64_t visits_ = 0;
  std::unordered_map<std::uint64_t, Bounds> known_;
};

}  // namespace

std::vector<Move> headway_line(const Tablebase& tablebase, const Position& position, std::uint64_t max_positions) {
  const Outcome outcome = tablebase.wdl(position);
  if (outcome == Outcome::draw) return {};
  const Colour winner = outcome == Outcome::win ? position.to_move : opponent(position.to_move);
  // Pieces are a burden in a losing game, and one that is about to be taken cannot be kept.
  const bool doomed = position.to_move != winner && can_capture(tablebase.variant(), position);
  if (!tablebase.variant().rules().losing && !doomed) {
    std::vector<Move> line = HeadwaySearch(tablebase, position, winner, true, max_positions).line();
    if (!line.empty()) return line;
  }
  return HeadwaySearch(tablebase, position, winner, false, max_positions).line();
}

double share_of_mistakes(const Tablebase& tablebase, const Position& position) {
  const MoveList moves = legal_moves(tablebase.variant(), position);
  const Outcome kept = reversed(tablebase.wdl(position));
  const auto mistakes =
      std::ranges::count_if(moves, [&](const Move& move) { return tablebase.wdl(play(position, move)) != kept; });
  return moves.empty() ? 0 : static_cast<double>(mistakes) / static_cast<double>(moves.size());
}

std::optional<Move> most_testing_move(const Tablebase& tablebase, const Position& position) {
  const Outcome kept = reversed(tablebase.wdl(position));
  std::optional<Move> best;
  double most = -1;
  for (const Move& move : legal_moves(tablebase.variant(), position)) {
    const Position after = play(position, move);
    if (tablebase.wdl(after) != kept) continue;
    // Giving a piece away sets no trap, and ends the exercise.
    const double share = share_of_mistakes(tablebase, after) + (can_capture(tablebase.variant(), after) ? 0 : 1);
    if (share <= most) continue;
    most = share;
    best = move;
  }
  return best;
}

}  // namespace crownhead
