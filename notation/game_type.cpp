#include "notation/game_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <vector>

#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

// The bits of a corner's number.
constexpr int on_right = 1;
constexpr int at_top = 2;

// lidraughts and PlayStrategy have numbers of their own.
constexpr int site_english = 32;
constexpr int site_antidraughts = 98;
constexpr int site_from_position = 99;

constexpr auto other_games = std::to_array<std::pair<int, std::string_view>>(
    {{0, "chess"}, {1, "Chinese chess"}, {41, "Spantsiretti draughts"}, {50, "Othello"}});

std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> fields(1);
  for (const char c : lower_case(text)) {
    if (c == ',' || c == ';') {
      fields.emplace_back();
    } else if (c != ' ' && c != '\t') {
      fields.back() += c;
    }
  }
  return fields;
}

std::optional<Variant> variant_of_number(int number) {
  switch (number) {
    case site_english: return variant_named("english");
    case site_antidraughts: return variant_named("international-losing");
    case site_from_position: return variant_named("international");
    default: return variant_of_game_type(number);
  }
}

/// The built-in variant that has these rules on a board of another size.
std::optional<Variant> resized(const Variant& variant, int size) {
  Rules rules = variant.rules();
  rules.board.size = size;
  for (const std::string& name : all_game_names()) {
    Variant other = variant_named(name);
    if (other.rules() == rules) return other;
  }
  return std::nullopt;
}

/// What turns a corner as the first mover sees it into the same corner as White does, and back.
int half_turn_for(Colour first_to_move) { return first_to_move == Colour::black ? on_right | at_top : 0; }

/// Where a naming has its first square, as White sees the board.
int first_corner(Naming naming) {
  return naming == Naming::from_top_left ? at_top : naming == Naming::from_bottom_right ? on_right : 0;
}

bool is_inverted(const Variant& variant) { return variant.board().geometry().shape == Shape::checkered_mirrored; }

}  // namespace

bool GameType::fits(const Variant& variant) const {
  const int size = variant.board().geometry().size;
  return width.value_or(size) == size && height.value_or(size) == size;
}

GameType parse_game_type(std::string_view text) {
  const auto require = [&](bool holds, std::string_view what) {
    if (holds) return;
    throw InvalidVariant(fmt::format("GameType {} is not like 20 or 20,W,10,10,N2,0: {}", excerpt(text), what));
  };
  const auto number_in = [&](const std::string& field, std::string_view what) {
    int number = 0;
    require(std::from_chars(field.data(), field.data() + field.size(), number).ec == std::errc{}, what);
    return number;
  };
  std::vector<std::string> fields = fields_of(text);
  fields.resize(6);
  GameType type{.number = number_in(fields[0], "it begins with a number")};
  if (!fields[1].empty()) {
    require(fields[1] == "w" || fields[1] == "b", "the side that starts is W or B");
    type.first_to_move = fields[1] == "w" ? Colour::white : Colour::black;
  }
  if (!fields[2].empty()) type.width = number_in(fields[2], "the width is a number");
  if (!fields[3].empty()) type.height = number_in(fields[3], "the height is a number");
  if (const std::string& names = fields[4]; !names.empty()) {
    require(names.size() == 2 && names.find_first_of("ans") == 0 && names.find_first_of("0123") == 1,
            "the notation is A, N or S and a corner from 0 to 3");
    require(fields[5].empty() || fields[5] == "0" || fields[5] == "1", "the last field is 0 or 1");
    type.notation = BoardNotation{.algebraic = names[0] != 'n', .corner = names[1] - '0'};
    if (!fields[5].empty()) type.notation->inverted = fields[5] == "1";
  }
  return type;
}

Variant variant_of_type(const GameType& type) {
  std::optional<Variant> variant = variant_of_number(type.number);
  if (!variant) {
    const auto other = std::ranges::find(other_games, type.number, &std::pair<int, std::string_view>::first);
    if (other == other_games.end()) throw InvalidVariant(fmt::format("GameType '{}' is not a known game", type.number));
    throw InvalidVariant(fmt::format("GameType '{}' is {}, which crownhead does not play", type.number, other->second));
  }
  if (type.fits(*variant)) return *std::move(variant);
  const int width = type.width.value_or(variant->board().geometry().size);
  const int height = type.height.value_or(width);
  if (std::optional<Variant> other = width == height ? resized(*variant, width) : std::nullopt)
    return *std::move(other);
  throw InvalidVariant(
      fmt::format("GameType asks for {} on a board of {} by {}, {}", variant->name(), width, height,
                  width == height ? "which takes a rule file and --variant" : "but boards are square"));
}

// Every rule is the same in a mirror, so a board that is played on the other colour is only named differently.
Variant written_as(const Variant& variant, const GameType& type) {
  Customs customs = variant.customs();
  customs.first_to_move = type.first_to_move.value_or(customs.first_to_move);
  if (type.notation && variant.board().geometry().shape != Shape::hexagon) {
    int corner = type.notation->corner ^ half_turn_for(customs.first_to_move);
    if (variant.board().checkered() && type.notation->inverted == !is_inverted(variant)) corner ^= on_right;
    customs.naming = type.notation->algebraic ? Naming::algebraic
                     : corner == on_right     ? Naming::from_bottom_right
                                              : Naming::from_top_left;
    const int reversed = corner ^ first_corner(customs.naming);
    customs.files_reversed = (reversed & on_right) != 0;
    customs.ranks_reversed = (reversed & at_top) != 0;
  }
  return {variant.name(), variant.rules(), customs, variant.rule_file()};
}

Variant written_by_playstrategy(const Variant& variant, bool algebraic) {
  return written_as(
      variant, {.first_to_move = Colour::white, .notation = BoardNotation{algebraic, algebraic ? 0 : at_top, false}});
}

std::string game_type_text(const Variant& variant) {
  const Customs& customs = variant.customs();
  const std::optional<Variant> usual = variant_of_game_type(customs.game_type);
  if (!usual || usual->customs() == customs) return std::to_string(customs.game_type);
  const int corner = first_corner(customs.naming) ^ (customs.files_reversed ? on_right : 0) ^
                     (customs.ranks_reversed ? at_top : 0) ^ half_turn_for(customs.first_to_move);
  const int size = variant.board().geometry().size;
  return fmt::format("{},{},{},{},{}{},{:d}", customs.game_type, customs.first_to_move == Colour::white ? 'W' : 'B',
                     size, size, customs.naming == Naming::algebraic ? 'A' : 'N', corner, is_inverted(variant));
}

}  // namespace crownhead
