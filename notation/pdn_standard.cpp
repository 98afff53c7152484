// What PDN 3.0 asks of those who write it, as far as that depends on the game type.

#include <algorithm>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "notation/game_type.hpp"
#include "rules/routes.hpp"

namespace crownhead {
namespace {

constexpr int international_type = 20;
constexpr int russian_type = 25;
constexpr int canadian_type = 27;
constexpr int thai_type = 31;

char capture_sign(const Variant& variant) {
  const int type = variant.customs().game_type;
  return type == russian_type ? ':' : type == thai_type ? '-' : 'x';
}

/// A king that goes straight on is said to land right behind its victim, which makes each leg as short as it can be.
Route standard_route(const Variant& variant, const Position& position, const Move& move) {
  Route first = first_route(variant, position, move);
  if (first.empty()) throw IllegalMove("the capture is not legal in this position");
  if (variant.rules().landing != Landing::anywhere) return first;
  return std::ranges::min(routes_of(variant, position, move), {}, [&](const Route& route) {
    std::vector<int> legs;
    for (std::size_t at = 1; at < route.size(); ++at) {
      const Cell from = variant.board().cell(route[at - 1]);
      const Cell to = variant.board().cell(route[at]);
      legs.push_back(std::max(std::abs(to.file - from.file), std::abs(to.rank - from.rank)));
    }
    return legs;
  });
}

/// A capture has only its ends, unless they are ambiguous.
std::string standard_move_text(const Variant& variant, const Position& position, const Move& move) {
  const char sign = move.is_capture() ? capture_sign(variant) : '-';
  const auto text_of = [&](const Route& route) {
    std::string text = square_name(variant, route.front());
    for (std::size_t at = 1; at < route.size(); ++at) text += sign + square_name(variant, route[at]);
    return text;
  };
  std::string ends = text_of({move.from, move.to});
  const bool like_a_result = ends == "1-1";
  if (!move.is_capture() || (!like_a_result && moves_matching(variant, position, ends) == std::vector{move}))
    return ends;
  return text_of(standard_route(variant, position, move));
}

/// A site's further fields, such as its move counters, have no place in the canonical form.
std::string standard_fen(const Variant& variant, std::string_view written, const Position& position) {
  return std::ranges::count(written, ':') > 2 ? std::string(written) : to_fen(variant, position);
}

void standardise_line(const Variant& variant, const Position& start, PdnLine& line) {
  const Replay played = replay(variant, start, line);
  for (const PlayedSetup& setup : played.setups) {
    PdnMove& written = line.moves[setup.index];
    if (written.kind == PdnMove::Kind::setup) written.text = standard_fen(variant, written.text, setup.position);
    for (PdnLine& variation : written.variations) standardise_line(variant, setup.position, variation);
  }
  for (const PlayedMove& move : played.moves) {
    PdnMove& written = line.moves[move.index];
    written.after_dots = false;
    if (!move.certain) continue;
    written.text = standard_move_text(variant, move.before, move.move);
    for (PdnLine& variation : written.variations) standardise_line(variant, move.before, variation);
  }
}

bool describes(std::string_view game_type, const Variant& variant) {
  try {
    const GameType type = parse_game_type(game_type);
    return written_as(variant_of_type(type), type).customs() == variant.customs();
  } catch (const InvalidVariant&) {
    return false;
  }
}

/// Whether the game would be read by these rules. A rule file is named by no tag, so any tags will do for it.
bool tags_name(const PdnGame& game, const Variant& variant) {
  try {
    return !variant.rule_file().path.empty() || reading_of(game, variant).variant.rules() == variant.rules();
  } catch (const InvalidVariant&) {
    return false;
  }
}

void standardise_result(const Variant& variant, PdnGame& game) {
  const std::optional<Outcome> in_tag = outcome_of_result(variant, game.tag("Result"), Colour::white);
  const std::optional<Outcome> at_end = outcome_of_result(variant, game.result, Colour::white);
  if (!in_tag && !at_end) return;
  // The result that loses its place is left at the end of the moves, where to_pdn makes it a comment.
  const std::string counted(in_tag ? game.tag("Result") : game.result);
  game.result = !in_tag ? std::string(game.tag("Result")) : at_end == in_tag ? "" : game.result;
  const bool free_form = variant.customs().game_type == 0 || !game.tag("ResultFormat").empty();
  game.set_tag("Result",
               free_form ? counted : std::string(result_text(variant, in_tag ? *in_tag : *at_end, Colour::white)));
}

}  // namespace

std::string_view result_text(const Variant& variant, Outcome outcome, Colour side) {
  const int type = variant.customs().game_type;
  const bool two_points = type == international_type || type == canadian_type;
  if (outcome == Outcome::draw) return two_points ? "1-1" : "1/2-1/2";
  if ((outcome == Outcome::win) == (side == variant.customs().first_to_move)) return two_points ? "2-0" : "1-0";
  return two_points ? "0-2" : "0-1";
}

PdnGame game_of(const Variant& variant, const Position& start, std::span<const Move> moves,
                std::optional<Outcome> outcome) {
  PdnGame game{.result = std::string(outcome ? result_text(variant, *outcome, start.to_move) : "*")};
  const bool numbered = variant.customs().game_type != 0;
  game.tags = {{"Event", "?"},
               {"Result", game.result},
               numbered ? PdnTag{"GameType", game_type_text(variant)} : PdnTag{"Variant", variant.name()},
               {"SetUp", "1"},
               {"FEN", to_fen(variant, start)}};
  const MoveNumbers numbers(variant, start);
  Position position = start;
  for (const Move& move : moves) {
    game.main.moves.push_back(
        {.number = numbers.in_text(game.main.moves.size()), .text = standard_move_text(variant, position, move)});
    position = play(position, move);
  }
  return game;
}

PdnGame standardised(PdnGame game, const Variant& variant, bool certain) {
  const Position start = start_of(variant, game);
  if (const std::string_view fen = game.tag("FEN"); !fen.empty() && fen != "?") {
    game.set_tag("FEN", standard_fen(variant, fen, start));
  }
  if (game.tags.size() + 3 <= max_pdn_tags) {
    if (certain && variant.customs().game_type != 0 && !describes(game.tag("GameType"), variant)) {
      game.set_tag("GameType", game_type_text(variant));
    }
    if (certain && !tags_name(game, variant)) {
      game.set_tag("Variant", variant.name());
      if (!tags_name(game, variant)) game.set_tag("GameType", "?");
    }
    standardise_result(variant, game);
  }
  for (PdnTag& tag : game.tags) {
    if (tag.name[0] >= 'a' && tag.name[0] <= 'z') tag.name[0] = static_cast<char>(tag.name[0] - 'a' + 'A');
  }
  standardise_line(variant, start, game.main);
  return game;
}

}  // namespace crownhead
