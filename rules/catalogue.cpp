#include "crownhead/rules/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

using directions::all, directions::diagonal, directions::forward, directions::forward_diagonal;
using directions::hexagon_all, directions::hexagon_forward, directions::orthogonal, directions::sideways;

template <class Change>
constexpr Rules changed(Rules rules, Change change) {
  change(rules);
  return rules;
}

constexpr Rules on_board(Rules rules, Shape shape, int size) {
  rules.board = {shape, size};
  return rules;
}

constexpr Rules english{};
constexpr Rules italian{
    .board = {Shape::checkered_mirrored, 8}, .precedence = Precedence::italian, .men_take_kings = false};
constexpr Rules german{.king_range = KingRange::flying, .landing = Landing::anywhere};
constexpr Rules spanish = changed(on_board(german, Shape::checkered_mirrored, 8),
                                  [](Rules& r) { r.precedence = Precedence::most_then_kings; });
constexpr Rules czech = changed(german, [](Rules& r) { r.precedence = Precedence::king_first; });
constexpr Rules thai{.king_range = KingRange::flying, .removal = Removal::at_once, .may_turn_back = true};
constexpr Rules pool = changed(german, [](Rules& r) {
  r.man_jumps = diagonal;
  r.crowning = Crowning::pass;
});
constexpr Rules russian = changed(pool, [](Rules& r) { r.crowning = Crowning::at_once; });
constexpr Rules brazilian = changed(pool, [](Rules& r) { r.precedence = Precedence::most; });
constexpr Rules international = on_board(brazilian, Shape::checkered, 10);
constexpr Rules killer = changed(international, [](Rules& r) { r.halt_behind_king = true; });
constexpr Rules frisian = changed(international, [](Rules& r) {
  r.man_jumps = r.king_jumps = all;
  r.precedence = Precedence::frisian;
});
constexpr Rules croda = changed(on_board(brazilian, Shape::full, 8), [](Rules& r) {
  r.man_steps = forward | forward_diagonal;
  r.man_jumps = r.king_steps = r.king_jumps = orthogonal;
});
constexpr Rules dameo = changed(croda, [](Rules& r) {
  r.king_steps = all;
  r.men_move_in_line = true;
});
constexpr Rules turkish = changed(croda, [](Rules& r) {
  r.man_steps = r.man_jumps = forward | sideways;
  r.removal = Removal::at_once;
});
constexpr Rules armenian = changed(turkish, [](Rules& r) {
  r.man_steps = forward | sideways | forward_diagonal;
  r.king_steps = all;
  r.crowning = Crowning::at_once;
});
constexpr Rules gothic{.board = {Shape::full, 8},
                       .man_jumps = forward | sideways | forward_diagonal,
                       .king_steps = all,
                       .king_jumps = all};
constexpr Rules ossetian{.board = {Shape::full, 7},
                         .man_steps = forward | forward_diagonal,
                         .man_jumps = all,
                         .crowning = Crowning::no_kings,
                         .compulsory_capture = false};
constexpr Rules hexdame = changed(on_board(brazilian, Shape::hexagon, 9), [](Rules& r) {
  r.man_steps = hexagon_forward;
  r.man_jumps = r.king_steps = r.king_jumps = hexagon_all;
});

struct CatalogueEntry {
  std::string_view name;
  Rules rules;
  Customs customs;
};

constexpr Naming algebraic = Naming::algebraic;
constexpr Naming from_white = Naming::from_bottom_right;
constexpr Colour black = Colour::black;

constexpr auto catalogue = std::to_array<CatalogueEntry>({
    {"english", english, {.first_to_move = black, .game_type = 21}},
    {"italian", italian, {.game_type = 22}},
    {"spanish", spanish, {.naming = from_white, .game_type = 24}},
    {"portuguese", spanish, {.naming = from_white, .game_type = 28}},
    {"czech", czech, {.naming = algebraic, .game_type = 29}},
    {"thai", thai, {.naming = from_white, .first_to_move = black, .setup_depth = 2, .game_type = 31}},
    {"german", german, {.naming = algebraic}},
    {"swedish", pool, {.first_to_move = black}},
    {"russian", russian, {.naming = algebraic, .game_type = 25}},
    {"pool", pool, {.first_to_move = black, .game_type = 23}},
    {"brazilian", brazilian, {.naming = algebraic, .game_type = 26}},
    {"international", international, {.setup_depth = 4, .game_type = 20}},
    {"killer", killer, {.setup_depth = 4}},
    {"frisian", frisian, {.setup_depth = 4, .game_type = 40}},
    {"frysk", frisian, {.setup_depth = 1, .game_type = 97, .tables_of = "frisian"}},
    {"canadian", on_board(brazilian, Shape::checkered, 12), {.setup_depth = 5, .game_type = 27}},
    {"srilankan", on_board(brazilian, Shape::checkered_mirrored, 12), {.setup_depth = 5}},
    {"turkish", turkish, {.naming = algebraic, .setup = Setup::ranks_from_second, .setup_depth = 2, .game_type = 30}},
    {"armenian", armenian, {.naming = algebraic, .setup = Setup::ranks_from_second, .setup_depth = 2}},
    {"gothic", gothic, {.naming = algebraic, .setup_depth = 2}},
    {"ossetian", ossetian, {.naming = algebraic}},
    {"dameo", dameo, {.naming = algebraic, .setup = Setup::trapezium}},
    {"croda", croda, {.naming = algebraic}},
    {"hexdame", hexdame, {.naming = algebraic, .setup = Setup::corner, .setup_depth = 4}},
    {"diagonal", english, {.first_to_move = black, .setup = Setup::beside_long_diagonal}},
});

constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"american", "english"},
    {"checkers", "english"},
    {"standard", "international"},
    {"polish", "international"},
    {"normal", "international"},
    {"shashki", "russian"},
    {"sri-lankan", "srilankan"},
    {"antidraughts", "international-losing"},
    {"giveaway", "english-losing"},
    {"suicide", "english-losing"},
    {"poddavki", "russian-losing"},
    {"frysk!", "frysk"},
    {"breakthrough", "international-breakthrough"},
    {"bt", "international-breakthrough"},
});

constexpr std::string_view losing_suffix = "-losing";
constexpr std::string_view breakthrough_suffix = "-breakthrough";
constexpr std::array<std::string_view, 3> suffixes{"", losing_suffix, breakthrough_suffix};

/// The number that lidraughts and PlayStrategy give to the international game.
constexpr int breakthrough_type = 96;

/// Takes off the part of a name that says how the game is won, and returns it.
std::string_view remove_suffix(std::string_view& name) {
  for (const std::string_view suffix : {losing_suffix, breakthrough_suffix}) {
    if (!name.ends_with(suffix)) continue;
    name.remove_suffix(suffix.size());
    return suffix;
  }
  return {};
}

Variant variant_of(const CatalogueEntry& entry, std::string_view suffix) {
  auto [name, rules, customs] = entry;
  rules.losing = suffix == losing_suffix;
  rules.first_king_wins = suffix == breakthrough_suffix;
  // In a game without kings, the first man to end a move on the far edge wins.
  if (rules.first_king_wins && rules.crowning == Crowning::no_kings) rules.crowning = Crowning::pass;
  if (!suffix.empty()) customs.game_type = rules.first_king_wins && name == "international" ? breakthrough_type : 0;
  return {fmt::format("{}{}", name, suffix), rules, customs};
}

}  // namespace

std::vector<std::string> variant_names() {
  std::vector<std::string> names;
  names.reserve(catalogue.size());
  for (const CatalogueEntry& entry : catalogue) names.emplace_back(entry.name);
  return names;
}

std::vector<std::string> all_game_names() {
  std::vector<std::string> names;
  for (const std::string_view suffix : suffixes) {
    for (const CatalogueEntry& entry : catalogue) names.push_back(fmt::format("{}{}", entry.name, suffix));
  }
  return names;
}

Variant variant_named(std::string_view name) {
  const std::string lowered = lower_case(name.substr(0, Variant::max_name_length));
  std::string_view base = lowered;
  std::string_view suffix = remove_suffix(base);
  for (auto [alias, meaning] : aliases) {
    if (alias != base) continue;
    const std::string_view own = remove_suffix(meaning);
    if (suffix.empty()) suffix = own;
    if (own.empty() || own == suffix) base = meaning;
    break;
  }
  const auto entry = std::ranges::find(catalogue, base, &CatalogueEntry::name);
  if (entry != catalogue.end()) return variant_of(*entry, suffix);
  throw InvalidVariant(
      fmt::format("unknown variant {}; the known ones are {}, each also as NAME-losing or NAME-breakthrough",
                  excerpt(name), fmt::join(variant_names(), ", ")));
}

std::optional<Variant> variant_of_game_type(int game_type) {
  if (game_type == breakthrough_type) return variant_named("breakthrough");
  for (const CatalogueEntry& entry : catalogue) {
    if (game_type != 0 && entry.customs.game_type == game_type) return variant_named(entry.name);
  }
  return std::nullopt;
}

}  // namespace crownhead
