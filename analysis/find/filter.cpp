#include "crownhead/analysis/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "analysis/find/regions.hpp"
#include "analysis/find/required_tables.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

std::string lower_case_word(std::string_view text) { return lower_case(trimmed(text)); }

/// One square, or a range of numbers.
SquareSet parse_square_range(const Variant& variant, std::string_view text) {
  const std::size_t dash = text.find('-');
  const Square first = parse_square(variant, trimmed(text.substr(0, dash)));
  if (dash == std::string_view::npos) return SquareSet(first);
  const int last = square_number(variant, parse_square(variant, trimmed(text.substr(dash + 1))));
  if (std::isdigit(static_cast<unsigned char>(trimmed(text).front())) == 0 || last < square_number(variant, first)) {
    throw InvalidInput(fmt::format("{} is not a range; write two numbers, the lower first, like 9-12", excerpt(text)));
  }
  SquareSet squares;
  for (int number = square_number(variant, first); number <= last; ++number) {
    squares.insert(square_numbered(variant, number));
  }
  return squares;
}

bool keeps_clear(const Filter& filter, const Position& position) {
  const auto touches = [&](const Placement& where) { return where.pieces_in(position).intersects(where.squares); };
  const auto strays = [&](const Placement& where) { return !(where.pieces_in(position) - where.squares).empty(); };
  return std::ranges::none_of(filter.off, touches) && std::ranges::none_of(filter.within, strays);
}

bool is_quiet(const Variant& variant, const Position& position) {
  return !can_capture(variant, position) && !can_capture(variant, position.passed());
}

/// Whether one move alone keeps the result, now and at the mover's later turns within so many plies.
bool has_one_way(const Tablebase& tablebase, const GameState& state, Outcome outcome, int plies) {
  std::optional<GameState> kept;
  for (const Move& move : tablebase.referee().moves(state)) {
    const GameState after = tablebase.referee().after(state, move);
    if (tablebase.wdl(after) == reversed(outcome) && std::exchange(kept, after)) return false;
  }
  if (!kept || plies < 3) return true;
  return std::ranges::all_of(tablebase.referee().moves(*kept), [&](const Move& defence) {
    const GameState next = tablebase.referee().after(*kept, defence);
    // A move that throws the draw away is no defence.
    return (outcome == Outcome::draw && tablebase.wdl(next) != outcome) ||
           has_one_way(tablebase, next, outcome, plies - 2);
  });
}

bool needs_sacrifice(const Tablebase& tablebase, const GameState& state, Outcome outcome) {
  const Variant& variant = tablebase.variant();
  if (!is_quiet(variant, state.position)) return false;
  MoveList thrifty;
  const MoveList moves = tablebase.referee().moves(state);
  for (const Move& move : moves) {
    if (!can_capture(variant, play(state.position, move))) thrifty.push_back(move);
  }
  const auto keeps = [&](const Move& move) {
    return tablebase.wdl(tablebase.referee().after(state, move)) == reversed(outcome);
  };
  return !thrifty.empty() && thrifty.size() < moves.size() && std::ranges::none_of(thrifty, keeps);
}

bool has_shot(const Tablebase& tablebase, const GameState& state, Shot shot) {
  const bool own_turn = state.position.to_move == shot.by;
  if (shot.plies < (own_turn ? 1 : 2) || state.plies_left() == 0) return false;
  if (own_turn && can_capture(tablebase.variant(), state.position)) return true;
  if (own_turn && shot.plies < 3) return false;
  const MoveList moves = tablebase.referee().moves(state);
  const auto keeps = [&](const Move& move) {
    return has_shot(tablebase, tablebase.referee().after(state, move), {shot.by, shot.plies - 1});
  };
  return own_turn ? std::ranges::any_of(moves, keeps) : !moves.empty() && std::ranges::all_of(moves, keeps);
}

bool passes_by_value(const Tablebase& tablebase, const Filter& filter, const Position& position) {
  if (!filter.asks_about_value()) return true;
  const GameState state = tablebase.referee().start(position);
  const Outcome outcome = tablebase.wdl(state);
  if (!filter.allows(outcome)) return false;
  if (filter.zugzwang && outcome >= reversed(tablebase.wdl(position.passed()))) return false;
  if (filter.full_point_zugzwang && tablebase.wdl(position.passed()) != Outcome::loss) return false;
  if (filter.bounds_length()) {
    const std::optional<Plies> length = tablebase.distance(state, filter.metric);
    // With its tables at hand, only a result that the king limit has changed lacks a length.
    if (!length) require_tables(tablebase, {Material::of(position), filter.metric});
    if (!length || length < filter.min_plies.value_or(*length) || length > filter.max_plies.value_or(*length))
      return false;
  }
  if (filter.sacrifice && !needs_sacrifice(tablebase, state, outcome)) return false;
  if (!filter.only_move && !filter.unique_solution) return true;
  return has_one_way(tablebase, state, outcome, filter.unique_solution.value_or(1)) &&
         tablebase.referee().moves(state).size() > 1;
}

}  // namespace

SquareSet Placement::pieces_in(const Position& position) const {
  const auto of = [&](Colour side) {
    if (colour && *colour != side) return SquareSet{};
    return piece ? position.army(side).of(*piece) : position.army(side).all();
  };
  return of(Colour::white) | of(Colour::black);
}

bool Filter::allows(Outcome outcome) const {
  if (wdl && outcome != *wdl) return false;
  if (outcome == Outcome::loss) return !only_move && !unique_solution && !sacrifice;
  return !full_point_zugzwang && (outcome == Outcome::win ? !zugzwang : !bounds_length());
}

Placement parse_placement(const Variant& variant, std::string_view text) {
  Placement placement;
  std::string_view squares = text;
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    for (const char letter : lower_case_word(text.substr(0, colon))) {
      if ((letter == 'w' || letter == 'b') && !placement.colour) {
        placement.colour = letter == 'w' ? Colour::white : Colour::black;
      } else if ((letter == 'k' || letter == 'm') && !placement.piece) {
        placement.piece = letter == 'k' ? Piece::king : Piece::man;
      } else {
        throw InvalidInput(
            fmt::format("{}: before the colon goes W or B, K or M, or both, like BK:1,5", excerpt(text)));
      }
    }
    squares.remove_prefix(colon + 1);
  }
  try {
    for (std::size_t comma = 0; comma != std::string_view::npos; squares.remove_prefix(comma + 1)) {
      comma = squares.find(',');
      const std::optional<SquareSet> region = parse_region(variant, squares.substr(0, comma));
      placement.squares |= region ? *region : parse_square_range(variant, squares.substr(0, comma));
    }
  } catch (const IllegalPosition& fault) {
    throw InvalidInput(fmt::format("{} is not a placement like BK:1,5: {}", excerpt(text), fault.what()));
  }
  return placement;
}

Outcome parse_outcome(std::string_view text) {
  for (const Outcome outcome : {Outcome::win, Outcome::draw, Outcome::loss}) {
    if (lower_case_word(text) == name_of(outcome)) return outcome;
  }
  throw InvalidInput(fmt::format("{} is not a result; write win, draw or loss", excerpt(text)));
}

Colour parse_colour(std::string_view text) {
  const std::string word = lower_case_word(text);
  if (word == "white" || word == "w") return Colour::white;
  if (word == "black" || word == "b") return Colour::black;
  throw InvalidInput(fmt::format("{} is not a colour; write white or black", excerpt(text)));
}

Metric parse_distance_metric(std::string_view text) {
  for (const Metric metric : {Metric::dtw, Metric::dtc}) {
    if (lower_case_word(text) == name_of(metric)) return metric;
  }
  throw InvalidInput(fmt::format("{} is not a distance; write dtw or dtc", excerpt(text)));
}

Shot parse_shot(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view plies = colon == std::string_view::npos ? "" : trimmed(text.substr(colon + 1));
  if (plies.size() != 1 || plies[0] < '1' || plies[0] > '0' + Shot::max_plies) {
    throw InvalidInput(
        fmt::format("{} is not a colour and 1 to {} plies, like black:3", excerpt(text), Shot::max_plies));
  }
  return {parse_colour(text.substr(0, colon)), plies[0] - '0'};
}

bool has_opposition(const Variant& variant, const Position& position) {
  int counted = 0;
  for (const Square square : position.occupied()) {
    if (variant.board().advancement(square, position.to_move) % 2 == 0) ++counted;
  }
  return counted % 2 == 1;
}

void require_applicable(const Variant& variant, Material material, const Filter& filter) {
  require_indexable(variant, material);
  if (filter.metric == Metric::wdl) throw InvalidInput("wdl is not a distance; ask for dtw or dtc");
  if (filter.min_plies && filter.max_plies && *filter.min_plies > *filter.max_plies) {
    throw InvalidInput("the least length is greater than the greatest");
  }
  if (filter.unique_solution && (filter.unique_solution < 1 || filter.unique_solution > Filter::max_solution_plies)) {
    throw InvalidInput(fmt::format("a unique solution has 1 to {} plies", Filter::max_solution_plies));
  }
  if (filter.opposition && (material.mover.size() != material.waiter.size() || !variant.board().checkered())) {
    throw InvalidInput(fmt::format("the opposition is defined for equal numbers on a checkered board, not for {} in {}",
                                   name_of(material), variant.name()));
  }
}

bool may_pass(const Filter& filter, const Army& army, Colour colour) {
  Position alone;
  alone.army(colour) = army;
  for (const Placement& where : filter.on) {
    if (where.colour == colour && !where.pieces_in(alone).intersects(where.squares)) return false;
  }
  return keeps_clear(filter, alone);
}

bool is_placed(const Variant& variant, const Filter& filter, const Position& position) {
  for (const Placement& where : filter.on) {
    if (!where.pieces_in(position).intersects(where.squares)) return false;
  }
  return keeps_clear(filter, position) &&
         (!filter.opposition || *filter.opposition == has_opposition(variant, position));
}

bool passes(const Tablebase& tablebase, const Filter& filter, const Position& position) {
  const Variant& variant = tablebase.variant();
  return is_placed(variant, filter, position) && (!filter.no_captures || is_quiet(variant, position)) &&
         passes_by_value(tablebase, filter, position) &&
         (!filter.forces_capture || has_shot(tablebase, tablebase.referee().start(position), *filter.forces_capture));
}

}  // namespace crownhead
