#include "hub/hub_game.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "platform/text.hpp"
#include "rules/routes.hpp"

namespace crownhead::hub {
namespace {

/// At least two numbers, between dashes or crosses.
std::vector<int> numbers_in(std::string_view move) {
  std::vector<int> numbers;
  const char* const end = move.data() + move.size();
  for (const char* at = move.data();; ++at) {
    const auto [next, fault] = std::from_chars(at, end, numbers.emplace_back());
    at = next;
    if (fault == std::errc() && at == end && numbers.size() >= 2) return numbers;
    if (fault != std::errc() || at == end || (*at != '-' && *at != 'x')) {
      throw IllegalMove(fmt::format("{} is not a move such as 32-28 or 28x19x23", excerpt(move)));
    }
  }
}

}  // namespace

Game::Game(Variant variant, Numbering numbering, std::string_view start, std::string_view moves)
    : variant_(std::move(variant)), position_(variant_.start()) {
  if (start.find(':') != std::string_view::npos) {
    UsedCounts used;
    position_ = parse_fen(variant_, start, used);
    if (std::ranges::count(start, ':') > 2) used_ = used;
  } else if (!start.empty()) {
    position_ = parse_board_string(variant_, start);
    if (numbering == Numbering::pydraughts) {
      // It calls the side that starts White, and counts moves from a1 where squares have names.
      const std::string& name = variant_.name();
      if (name == "english") position_ = turned(variant_.board(), position_);
      ranks_reversed_ = name == "russian" || name == "brazilian" || name == "turkish";
    }
  }
  std::istringstream words{std::string(moves)};
  for (std::string word; words >> word;) advance(read_move(word));
}

void Game::advance(const Move& move) {
  history_.push_back(position_);
  counted_moves_.push_back(move);
  position_ = play(position_, move);
}

int Game::number_of(Square square) const {
  return ranks_reversed_ ? square.index + 1 : square_number(variant_, square);
}

std::string Game::text_of(const Move& move) const {
  std::vector<int> numbers{number_of(move.from), number_of(move.to)};
  for (const Square square : move.captured) numbers.push_back(number_of(square));
  std::sort(numbers.begin() + 2, numbers.end());
  return fmt::format("{}", fmt::join(numbers, move.is_capture() ? "x" : "-"));
}

std::string Game::text_of(std::span<const Move> line) const {
  std::string text;
  for (const Move& move : line) text += (text.empty() ? "" : " ") + text_of(move);
  return text;
}

Move Game::read_move(std::string_view text) const {
  const std::vector<int> numbers = numbers_in(text);
  Route ends{no_square, no_square};
  for (const Square square : variant_.board().squares()) {
    if (number_of(square) == numbers[0]) ends.front() = square;
    if (number_of(square) == numbers[1]) ends.back() = square;
  }
  std::vector<Move> meant;
  for (const Move& move : moves_passing(variant_, position_, ends)) {
    std::vector<int> victims;
    for (const Square square : move.captured) victims.push_back(number_of(square));
    if (std::is_permutation(victims.begin(), victims.end(), numbers.begin() + 2, numbers.end())) return move;
    if (numbers.size() == 2) meant.push_back(move);
  }
  if (meant.size() == 1) return meant.front();
  throw IllegalMove(fmt::format("{} is {} in {}", excerpt(text),
                                meant.empty() ? "not legal" : "ambiguous without its captured squares",
                                to_fen(variant_, position_)));
}

GameState Game::state(const Referee& referee) const {
  const Position& start = counted_moves_.empty() ? position_ : history_[history_.size() - counted_moves_.size()];
  GameState state = referee.start(start, used_.value_or(UsedCounts{}));
  for (const Move& move : counted_moves_) {
    if (referee.bars(state, move)) throw IllegalMove(text_of(move) + " breaks the king limit");
    state = referee.after(state, move);
  }
  return state;
}

void Game::continue_from(const Game& earlier) {
  if (!history_.empty() || earlier.variant_.rules() != variant_.rules()) return;
  const auto take_over = [&](std::initializer_list<Position> since, std::initializer_list<Move> moves) {
    history_ = earlier.history_;
    history_.insert(history_.end(), since);
    if (used_) return;
    used_ = earlier.used_;
    counted_moves_ = earlier.counted_moves_;
    counted_moves_.insert(counted_moves_.end(), moves);
  };
  for (const Move& move : legal_moves(variant_, earlier.position_)) {
    const Position next = play(earlier.position_, move);
    if (next == position_) return take_over({earlier.position_}, {move});
    // A reply can only take from the side that has moved, and none of its own pieces.
    const bool may_lead_here = (position_.mover().all() - next.waiter().all()).empty() &&
                               position_.waiter().all().size() == next.mover().all().size();
    if (!may_lead_here) continue;
    for (const Move& reply : legal_moves(variant_, next)) {
      if (play(next, reply) == position_) return take_over({earlier.position_, next}, {move, reply});
    }
  }
}

}  // namespace crownhead::hub
