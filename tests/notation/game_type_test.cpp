// The GameType tag and the rules for writing, as in the PDN 3.0 standard by Wieger Wesselink.

#include <fmt/format.h>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "tests/support/support.hpp"

namespace crownhead {
namespace {

PdnGame game_of_type(const std::string& type, const std::string& rest = "") {
  return read_pdn(fmt::format("[GameType \"{}\"] {}", type, rest)).at(0);
}

Variant typed(const std::string& type) { return reading_of(game_of_type(type), variant_named("dameo")).written; }

std::vector<std::string> opening_moves(const Variant& variant) {
  std::vector<std::string> texts;
  for (const Move& move : legal_moves(variant, variant.start())) {
    texts.push_back(move_text(variant, variant.start(), move));
  }
  std::ranges::sort(texts);
  return texts;
}

std::string one_move_game(const Variant& variant, const std::string& fen, const std::string& move) {
  const Position start = parse_fen(variant, fen);
  return to_pdn(game_of(variant, start, std::vector{parse_move(variant, start, move)}, Outcome::win));
}

std::string in_standard_form(const std::string& pdn) {
  const PdnGame game = read_pdn(pdn).at(0);
  const GameReading reading = reading_of(game, variant_named("english"));
  return to_pdn(standardised(game, reading.written, !reading.assumed));
}

TEST_CASE("The standard's full game types mean what their numbers do", "[pdn]") {
  const std::string type =
      GENERATE("20,W,10,10,N2,0", "21,B,8,8,N1,0", "22,W,8,8,N2,1", "23,B,8,8,N1,0", "24,W,8,8,N1,1", "25,W,8,8,A0,0",
               "26,W,8,8,A0,0", "27,W,12,12,N2,0", "28,W,8,8,N1,1", "29,W,8,8,A0,0", "30,W,8,8,A0,0", "31,B,8,8,N2,0",
               "40,W,10,10,N2,0");
  CAPTURE(type);
  const Variant usual = *variant_of_game_type(std::stoi(type));
  CHECK(typed(type).name() == usual.name());
  CHECK(typed(type).customs() == usual.customs());
}

// On the first mover's third rank, the man on the board's edge has one move, and that shows which way the names run.
TEST_CASE("The first square is in the corner that the first mover sees", "[pdn]") {
  const auto [type, edge_move] = GENERATE(table<std::string, std::string>({
      {"23,W,8,8,N0,0", "9-13"},
      {"23,W,8,8,N1,0", "12-16"},
      {"23,W,8,8,N2,0", "21-17"},
      {"23,W,8,8,N3,0", "24-20"},
      {"23,B,8,8,N2,0", "21-17"},
      {"23,W,8,8,N2,1", "24-20"},
      {"24,W,8,8,N2,0", "21-17"},
      {"24,W,8,8,N2", "24-20"},
      {"23,W,8,8,A0,0", "a3-b4"},
      {"23,B,8,8,A1,1", "a3-b4"},  // Jamaican
      {"23,W,8,8,A0,1", "h3-g4"},
      {"23,W,8,8,A3,0", "h6-g5"},
  }));
  CAPTURE(type);
  const Variant variant = typed(type);
  CHECK(variant.start().to_move == (type[3] == 'W' ? Colour::white : Colour::black));
  std::vector<std::string> from_edge = opening_moves(variant);
  const std::string square = edge_move.substr(0, edge_move.find('-') + 1);
  std::erase_if(from_edge, [&](const std::string& move) { return !move.starts_with(square); });
  CHECK(from_edge == std::vector{edge_move});
  CHECK(parse_fen(variant, to_fen(variant, variant.start())) == variant.start());
  CHECK(outcome_of_result(variant, "1-0", variant.start().to_move) == Outcome::win);
  const PdnGame written = read_pdn(to_pdn(game_of(variant, variant.start(), {}, std::nullopt))).at(0);
  CHECK(reading_of(written, variant_named("dameo")).written.customs() == variant.customs());
}

TEST_CASE("A Variant tag may add Killer's or breakthrough's rule to a GameType", "[pdn]") {
  const auto name_by = [](const std::string& type, const std::string& variant) {
    const PdnGame game = read_pdn("[GameType \"" + type + "\"]\n[Variant \"" + variant + "\"]\n*").at(0);
    return reading_of(game, variant_named("dameo")).variant.name();
  };
  CHECK(name_by("20", "Breakthrough") == "international-breakthrough");
  CHECK(name_by("96", "Breakthrough") == "international-breakthrough");
  CHECK(name_by("21", "Breakthrough") == "english-breakthrough");
  CHECK(name_by("20", "Killer") == "killer");
  CHECK(name_by("40", "Frysk!") == "frysk");
  CHECK_THROWS_WITH(name_by("21", "Killer"), ContainsSubstring("GameType '21' is english"));
}

TEST_CASE("Sites' numbers and other boards are played or named", "[pdn]") {
  CHECK(typed("32").name() == "english");
  CHECK(typed("20,W,8,8,A0,0").name() == "brazilian");
  CHECK(to_fen(typed("97"), typed("97").start()) == "W:W46,47,48,49,50:B1,2,3,4,5");
  CHECK(typed("97").name() == "frysk");
  CHECK(typed("96").name() == "international-breakthrough");
  CHECK_THROWS_WITH(typed("41,W,10,8,A0,0"), ContainsSubstring("Spantsiretti"));
  CHECK_THROWS_WITH(typed("25,W,10,10,A0,0"), ContainsSubstring("takes a rule file"));
  CHECK_THROWS_WITH(typed("25,W,10,8,A0,0"), ContainsSubstring("boards are square"));
  CHECK_THROWS_WITH(typed("21,R,8,8,N1,0"), ContainsSubstring("W or B"));
  CHECK_THROWS_WITH(typed("21,B,8,8,N4,0"), ContainsSubstring("from 0 to 3"));
}

TEST_CASE("A game that is legal only with the usual numbers is read so, with a warning", "[pdn]") {
  const Variant english = variant_named("english");
  const GameReading as_tagged = reading_of(game_of_type("20,W,10,10,N1,0", "1. 19-23 32-28"), english);
  CHECK_FALSE(as_tagged.warning);
  const GameReading as_usual = reading_of(game_of_type("20,W,10,10,N1,0", "1. 32-28 19-23"), english);
  CHECK(as_usual.written.customs() == variant_named("international").customs());
  CHECK_THAT(as_usual.warning->cause, ContainsSubstring("does not keep to GameType"));
  CHECK(reading_of(game_of_type("23,W,8,8,N2,0"), english, true).written.start().to_move == Colour::white);
  CHECK(reading_of(game_of_type("22,W,8,8,N2,1"), english, true).written.customs() == english.customs());
}

TEST_CASE("Capture signs and results follow the game type, and a star ends the game", "[pdn]") {
  const auto [name, fen, move, result] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"english", "W:W22:B18,11", "22x8", "0-1"},
      {"international", "W:W33:B28", "33x22", "2-0"},
      {"canadian", "B:W14:B8", "8x21", "0-2"},
      {"frisian", "W:W33:B28", "33x22", "1-0"},
      {"russian", "W:Wc3:Bd4", "c3:e5", "1-0"},
      {"brazilian", "W:Wc3:Bd4", "c3xe5", "1-0"},
      {"turkish", "W:Wc3:Bc4", "c3xc5", "1-0"},
      {"thai", "B:W18:B22", "22-15", "1-0"},
  }));
  const std::string pdn = one_move_game(variant_named(name), fen, move);
  CHECK_THAT(pdn, ContainsSubstring("[Result \"" + result + "\"]") && ContainsSubstring(". " + move + " *\n"));
}

TEST_CASE("Only an ambiguous capture is written in full, landing right behind each victim", "[pdn]") {
  CHECK_THAT(one_move_game(variant_named("english"), "W:W26:B14,15,22,23", "26x19x10"), ContainsSubstring("26x19x10"));
  const Variant international = variant_named("international");
  CHECK_THAT(one_move_game(international, "W:WK47:B14,19,29,31,42", "47x33x24x13x36"),
             ContainsSubstring("47x38x24x13x36"));
}

TEST_CASE("A game that was read is written in the standard's spelling", "[pdn]") {
  CHECK(in_standard_form("[GameType \"20\"][FEN \"W:W32, 33:B06.\"] 1. 3228* 06-11 (6 - 11!) 1/2-1/2") ==
        "[GameType \"20\"]\n[FEN \"W:W32,33:B6\"]\n[Result \"1-1\"]\n\n1. 32-28 $7 6-11 (6-11!) *\n");
  CHECK(in_standard_form("My book\n[variant \"Russian\"][Result \"2-0\"] 1. 22-18 0-2") ==
        "% My book\n[Variant \"Russian\"]\n[Result \"1-0\"]\n[GameType \"25\"]\n\n1. c3-d4 {0-2} *\n");
  CHECK(in_standard_form("[GameType \"20,W,10,10,N1,0\"] 1. 32-28") == "[GameType \"20\"]\n\n1. 32-28 *\n");
  CHECK(in_standard_form("1. 09-13 1-0") == "[Result \"1-0\"]\n\n1. 9-13 *\n");
}

}  // namespace
}  // namespace crownhead
