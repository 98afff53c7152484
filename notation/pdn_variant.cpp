// Which variant a game is of, and in which notation.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "notation/game_type.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

constexpr int bad_start = -1;
constexpr int plays_through = std::numeric_limits<int>::max();

/// How many of a game's moves can be played.
int progress_in(const Variant& variant, const PdnGame& game) {
  try {
    const Replay played = replay(variant, start_of(variant, game), game.main);
    return played.fault ? static_cast<int>(played.moves.size()) : plays_through;
  } catch (const InvalidInput&) {
    return bad_start;
  }
}

/// Without the words that py-draughts and others add, as in "Russian draughts".
std::string short_name(std::string_view tag) {
  std::string name = lower_case(tag);
  if (name == "standard (international) checkers") return "international";
  for (const std::string_view word : {" draughts", " checkers"}) {
    if (name.ends_with(word)) return name.substr(0, name.size() - word.size());
  }
  return name;
}

/// Sites use this tag for games that share a GameType, and call whatever they mainly play "Standard".
std::optional<Variant> variant_by_tag(std::string_view tag) {
  const std::string name = short_name(tag);
  for (const std::string_view nothing : {"", "?", "-", "standard", "normal", "from position"}) {
    if (name == nothing) return std::nullopt;
  }
  if (name == "american/english" || name == "anglo american") return variant_named("english");
  return variant_named(name.size() == tag.size() ? tag : name);
}

std::optional<GameType> game_type_of(const PdnGame& game) {
  const std::string_view text = game.tag("GameType");
  return text.empty() || text == "?" || text == "-" ? std::nullopt : std::optional(parse_game_type(text));
}

/// When the user overrules the number, the other fields still count if they say more than the number did.
std::optional<GameType> own_fields_of(const PdnGame& game) {
  try {
    const std::optional<GameType> type = game_type_of(game);
    const std::optional<Variant> numbered = type ? variant_of_game_type(type->number) : std::nullopt;
    const bool usual =
        numbered && type->fits(*numbered) && written_as(*numbered, *type).customs() == numbered->customs();
    return usual ? std::nullopt : type;
  } catch (const InvalidVariant&) {
    return std::nullopt;
  }
}

bool opens_with_algebraic_move(const PdnGame& game) {
  const auto first = std::ranges::find(game.main.moves, PdnMove::Kind::move, &PdnMove::kind);
  return first != game.main.moves.end() && !first->text.empty() && first->text[0] > '9' && !first_setup(game);
}

/// The game that the GameType tag names, if it names one for certain.
std::optional<Variant> variant_by_number(const PdnGame& game) {
  constexpr int any_position = 99;
  try {
    const std::optional<GameType> type = game_type_of(game);
    return type && type->number != any_position ? std::optional(variant_of_type(*type)) : std::nullopt;
  } catch (const InvalidVariant&) {
    return std::nullopt;
  }
}

/// What the Variant tag makes of the game, if it says anything. It may add a rule to the GameType's game.
std::optional<Variant> variant_by_both_tags(const PdnGame& game) {
  const std::string name = short_name(game.tag("Variant"));
  const std::optional<Variant> numbered = name.empty() ? std::nullopt : variant_by_number(game);
  for (const std::string_view word : {"giveaway", "suicide", "antidraughts", "losing"}) {
    if (numbered && name == word)
      return numbered->rules().losing ? *numbered : variant_named(numbered->name() + "-losing");
  }
  if (numbered && name == "breakthrough" && !numbered->rules().losing && !numbered->rules().first_king_wins)
    return variant_named(numbered->name() + "-breakthrough");
  std::optional<Variant> named = variant_by_tag(game.tag("Variant"));
  if (!named || !numbered) return named;
  Rules either = numbered->rules();
  for (const auto rule : {&Rules::losing, &Rules::halt_behind_king, &Rules::first_king_wins})
    either.*rule = either.*rule || named->rules().*rule;
  if (either == named->rules()) return named;
  throw InvalidVariant(
      fmt::format("Variant {} is {}, but GameType {} is {}; remove one, or name the game with --variant",
                  excerpt(game.tag("Variant")), named->name(), excerpt(game.tag("GameType")), numbered->name()));
}

bool is_from_playstrategy(const PdnGame& game) {
  const auto names_site = [&](const char* tag) {
    return lower_case(game.tag(tag)).find("playstrategy.org") != std::string::npos;
  };
  return names_site("Site") || names_site("Annotator") || lower_case(game.tag("Variant")) == "american/english";
}

/// That site writes a study with numbers, and a game with letters. A game in letters from the usual start shows by
/// itself which way up the board is, and so keeps the usual colours.
std::optional<Variant> playstrategy_reading(const Variant& variant, const PdnGame& game) {
  const bool differs = variant.customs().naming != Naming::algebraic && variant.board().geometry().size == 8;
  if (!differs || !is_from_playstrategy(game)) return std::nullopt;
  const std::optional<PdnMove> setup = first_setup(game);
  if (!setup)
    return opens_with_algebraic_move(game) ? std::nullopt : std::optional(written_by_playstrategy(variant, false));
  const std::size_t digit = setup->text.find_first_of("0123456789");
  return written_by_playstrategy(variant, digit != std::string::npos && digit > 0 && setup->text[digit - 1] >= 'a' &&
                                              setup->text[digit - 1] <= 'h');
}

/// Programs differ on which way up they name a numbered board. From the usual start, the first move shows it.
std::vector<Variant> algebraic_readings(const Variant& variant) {
  std::vector<Variant> readings;
  for (const int corner : {0, 3}) {
    for (const bool inverted : {false, true}) {
      readings.push_back(written_as(variant, {.notation = BoardNotation{true, corner, inverted}}));
    }
  }
  return readings;
}

/// Replaces the reading by the first of those that get furthest, if that is further. Returns whether it did.
bool prefer(std::vector<Variant> others, const PdnGame& game, Variant& reading) {
  const int first = progress_in(reading, game);
  int best = first;
  for (Variant& other : others) {
    const int progress = best == plays_through ? best : progress_in(other, game);
    if (progress <= best) continue;
    best = progress;
    reading = std::move(other);
  }
  return best > first;
}

bool has_square_named(const Variant& variant, const std::string& name) {
  try {
    return parse_square(variant, name) != no_square;
  } catch (const IllegalPosition&) {
    return false;
  }
}

}  // namespace

GameReading reading_of(const PdnGame& game, const Variant& usual, bool forced) {
  std::optional<Variant> named = forced ? usual : variant_by_both_tags(game);
  const std::optional<GameType> type = named ? own_fields_of(game) : game_type_of(game);
  if (!named && type) named = variant_of_type(*type);
  const Variant& variant = named ? *named : usual;
  const bool has_own_notation = game.tag("GameType").find(',') != std::string_view::npos;
  if (std::optional<Variant> site = has_own_notation ? std::nullopt : playstrategy_reading(variant, game)) {
    return {variant, *std::move(site), !named};
  }
  GameReading reading{variant, type && type->fits(variant) ? written_as(variant, *type) : variant, !named};
  if (reading.written.customs() != variant.customs()) {
    const Variant usual_squares = written_as(variant, {.first_to_move = reading.written.customs().first_to_move});
    if (prefer({usual_squares, variant}, game, reading.written)) {
      reading.warning = {game.line, fmt::format("the game does not keep to GameType {}, and was read as is usual in {}",
                                                excerpt(game.tag("GameType")), variant.name())};
    }
  }
  if (named && reading.written.customs().naming != Naming::algebraic && opens_with_algebraic_move(game)) {
    prefer(algebraic_readings(reading.written), game, reading.written);
  }
  return reading;
}

std::optional<Variant> likelier_variant(const PdnGame& game, const Variant& assumed) {
  std::vector<Variant> common;
  for (const char* name : {"international", "russian", "italian", "czech", "turkish", "frisian", "canadian"}) {
    common.push_back(variant_named(name));
  }
  Variant likelier = assumed;
  if (!prefer(std::move(common), game, likelier)) return std::nullopt;
  const Position start = start_of(likelier, game);
  if (!replay(likelier, start, game.main).moves.empty()) return likelier;
  // A slip in a position is legal on most larger boards, so without moves only a foreign square is a sign.
  for (const Square square : start.occupied()) {
    if (!has_square_named(assumed, square_name(likelier, square))) return likelier;
  }
  return std::nullopt;
}

}  // namespace crownhead
