#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

Variant game(const std::string& name) {
  return load_variant(name.ends_with(".toml") ? (source_folder() / "data/rules" / name).string() : name);
}

/// The legal moves in alphabetical order; one that crowns ends in K.
std::string moves(const std::string& name, const std::string& fen) {
  const Variant variant = game(name);
  const Position position = parse_fen(variant, fen);
  std::set<std::string> texts;
  for (const Move& move : legal_moves(variant, position)) {
    texts.insert(move_text(variant, position, move) + (move.crowns ? "K" : ""));
  }
  return fmt::format("{}", fmt::join(texts, " "));
}

}  // namespace

TEST_CASE("What becomes of a man that jumps onto the far row", "[rules]") {
  CHECK(moves("english", "W:W11:B6,7") == "11x2K");
  CHECK(moves("russian", "W:Wh6:Bd2,c5,g7") == "h6:f8:b4:e1K");
  CHECK(moves("brazilian", "W:Wh6:Be7,g7") == "h6:f8:d6");
  CHECK(moves("brazilian", "W:Wh6:Bd2,c5,g7") == "h6:f8K");
  CHECK(moves("turkish", "W:Wd6:Bd7,Kc8") == "d6:d8:b8K");
  CHECK(moves("turkish", "W:Wd6:Bd7,Kb8") == "d6:d8K");
  CHECK(moves("turkish-stop-on-crowning.toml", "W:Wd6:Bd7,Kc8") == "d6:d8K");
  CHECK(moves("armenian", "W:Wd6:Bd7,Kb8") == "d6:d8:a8K");
  CHECK(moves("gothic", "W:Wd6:Bd7,Kc8") == "d6:d8K");
  CHECK(moves("ossetian", "W:Wa6:Bg5") == "a6-a7 a6-b7");
}

TEST_CASE("Which way men jump", "[rules]") {
  CHECK(moves("german", "W:Wd4:Bc3") == "d4-c5 d4-e5");
  CHECK(moves("russian", "W:Wd4:Bc3") == "d4:b2");
  CHECK(moves("frisian", "W:W28:B27") == "28x26");
  CHECK(moves("frisian", "W:W28:B38") == "28x48");
  CHECK(moves("turkish", "W:Wd4:Bd3") == "d4-c4 d4-d5 d4-e4");
  CHECK(moves("croda", "W:Wd4:Bd3") == "d4:d2");
  CHECK(moves("hexdame", "W:We5:Bd4,f4") == "e5:c3");
}

TEST_CASE("An Italian man cannot take a king", "[rules]") {
  CHECK(moves("italian", "W:W22:B18") == "22x13");
  CHECK(moves("italian", "W:W22:BK18") == "22-19");
}

TEST_CASE("Where a flying king lands", "[rules]") {
  CHECK(moves("german", "W:WKa1:Be5") == "a1:f6 a1:g7 a1:h8");
  CHECK(moves("german-southern.toml", "W:WKa1:Be5") == "a1:f6");
  CHECK(moves("russian", "W:WKa1:Bc3,g5") == "a1:f6:h4");  // it must land where the capture goes on
}

TEST_CASE("Victims that leave at once open the way", "[rules]") {
  CHECK(moves("thai", "W:WK14:B10,17") == "14x21x7 14x7x21");  // and a Thai king may turn back
  CHECK(moves("turkish", "W:WKd4:Bb4,g4") == "d4:a4 d4:h4");   // a Turkish one may not
  CHECK(moves("turkish", "W:WKa4:Bc3,c4,e5,d6") == "a4:e4:e6:c6:c1 a4:e4:e6:c6:c2");
  CHECK(moves("croda", "W:WKa4:Bc3,c4,e5,d6") == "a4:e4:e6:a6 a4:e4:e6:b6 a4:e4:e6:c6");
}

TEST_CASE("Which capture has precedence", "[rules]") {
  CHECK(moves("russian", "W:Wa3,h2:Bb4,d6,g3") == "a3:c5:e7 h2:f4");
  CHECK(moves("brazilian", "W:Wa3,h2:Bb4,d6,g3") == "a3:c5:e7");
  CHECK(moves("german", "W:Wa3,Kf6:Bb4,d6,g7") == "a3:c5:e7 f6:h8");
  CHECK(moves("czech", "W:Wa3,Kf6:Bb4,d6,g7") == "f6:h8");
  CHECK(moves("spanish", "W:W10:B13,14") == "10x17 10x19");
  CHECK(moves("spanish", "W:W10:B13,K14") == "10x19");
}

TEST_CASE("Italian precedence: the most, by a king, the most kings, kings first", "[rules]") {
  CHECK(moves("italian", "W:W21,K24:B18,10,20") == "21x14x5");
  CHECK(moves("italian", "W:W21,K24:B18,20") == "24x15");
  CHECK(moves("italian", "W:WK22:B18,K19") == "22x15");
  CHECK(moves("italian", "W:WK22:B18,K10,K19,12") == "22x15x8");
}

TEST_CASE("Frisian precedence: a king is worth more than a man and less than two", "[rules]") {
  CHECK(moves("frisian", "W:W28:B27,K29") == "28x30");
  CHECK(moves("frisian", "W:W28:B27,16,K29") == "28x26x6");
  CHECK(moves("frisian", "W:W28,K50:B27,44").starts_with("50x"));
}

TEST_CASE("Dameo men move in line", "[rules]") {
  CHECK(moves("dameo", "W:Wa1,a2:Bh8") == "a1-a3 a1-b2 a2-a3 a2-b3");
  CHECK(moves("croda", "W:Wa1,a2:Bh8") == "a1-b2 a2-a3 a2-b3");
}

TEST_CASE("Where capturing is optional, a capture once begun is completed", "[rules]") {
  CHECK(moves("ossetian", "W:Wa1:Ba2,a4") == "a1-b2 a1:a3:a5");
  CHECK(moves("english-optional-capture.toml", "W:W22:B18,11") == "22-17 22x15x8");
}

TEST_CASE("House rules change a king's steps", "[rules]") {
  CHECK(moves("gothic", "W:WKa1:Bh8") == "a1-a2 a1-b1 a1-b2");
  CHECK(moves("gothic-diagonal-king.toml", "W:WKa1:Bh8") == "a1-b2");
  CHECK(moves("frisian", "W:WK46:B2").find("46-47") == std::string::npos);
  CHECK_THAT(moves("frisian-orthogonal-king.toml", "W:WK46:B2"), ContainsSubstring("46-47"));
}

TEST_CASE("Both ways round a ring are one move", "[rules]") {
  const Variant english = variant_named("english");
  const Position position = parse_fen(english, "W:WK10:B14,15,22,23");
  const MoveList legal = legal_moves(english, position);
  REQUIRE(legal.size() == 1);
  CHECK(routes_of(english, position, legal[0]).size() == 2);
}

TEST_CASE("Variants are found by alias, and an unknown name gets the list", "[rules]") {
  CHECK(variant_named("American").name() == "english");
  CHECK(variant_named("antidraughts").name() == "international-losing");
  CHECK(variant_named("checkers-losing").rules().losing);
  CHECK_THROWS_WITH(variant_named("chess"), ContainsSubstring("english, italian") && ContainsSubstring("hexdame"));
}

TEST_CASE("Variants share a fingerprint exactly when they share their rules", "[rules]") {
  const std::vector<Variant> variants = every_variant();
  for (const Variant& a : variants) {
    for (const Variant& b : variants) REQUIRE((a.fingerprint() == b.fingerprint()) == (a.rules() == b.rules()));
  }
}

TEST_CASE("A rule file can state every choice of every variant", "[rules]") {
  for (const Variant& variant : every_variant()) {
    std::string text = "base = \"english\"\n";
    for (const auto& [key, value] : rule_choices(variant.rules())) text += fmt::format("{} = {}\n", key, value);
    CHECK(parse_rule_file(text, "house").rules() == variant.rules());
  }
}

TEST_CASE("A bad rule file is refused with its cause", "[rules]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"losing = true", "base = "},
      {"base = 'english'\nkings = 'flying'", "line 2: unknown key 'kings'"},
      {"base = 'english'\nking = 'long'", "one of short, flying"},
      {"base = 'english'\nlosing = 1", "true or false"},
      {"base = 'english'\nman_steps = ['up']", "forward-diagonal"},
      {"base = 'english'\nman_steps = 'diagonal'", "cannot step backwards"},
      {"base = 'english'\nlanding = 'anywhere'", "only a flying king"},
      {"base = 'english'\nmay_turn_back = true", "removed at once"},
      {"base = 'english'\nsize = 14", "limit of 4 to 12"},
      {"base = 'english'\nsize = 7", "even size"},
      {"base = 'turkish'\nsize = 12", "limit of 128 squares"},
      {"base = 'english'\nname = '../up'", "small letters"},
      {"base = 'english'\nname = 'russian'", "built-in variant"},
      {"base = ", "line 1"},
  }));
  CHECK_THROWS_WITH(parse_rule_file(text, "house"), ContainsSubstring(cause));
}

TEST_CASE("Killer: a king stops right behind a king, if that is its last victim", "[rules]") {
  CHECK(moves("international", "W:WK46:BK19") == "46x10 46x14 46x5");
  CHECK(moves("killer", "W:WK46:BK19") == "46x14");
  CHECK(moves("killer", "W:WK46:B19") == "46x10 46x14 46x5");
  CHECK(moves("killer", "W:WK46:BK37,13") == moves("international", "W:WK46:BK37,13"));
  CHECK(moves("killer", "W:WK46:B37,K13") == "46x19x8");
}

TEST_CASE("Breakthrough: the first king ends the game", "[rules]") {
  CHECK(moves("breakthrough", "W:W6:B18") == "6-1K");
  CHECK(moves("breakthrough", "B:WK1,23:B18").empty());
  CHECK(moves("ossetian-breakthrough", "W:Wa6:Bg7") == "a6-a7K a6-b7K");
  CHECK_THROWS_WITH(moves("breakthrough", "W:WK1:B18"), ContainsSubstring("ends with the first king"));
  CHECK_THROWS_WITH(moves("breakthrough", "B:WK1,K2:B18"), ContainsSubstring("ends with the first king"));
  CHECK_THROWS_WITH(game("antidraughts-breakthrough"), ContainsSubstring("unknown variant"));
}

TEST_CASE("A rule file can state the new rules, and a start", "[rules]") {
  const auto house = [](const std::string& lines) { return parse_rule_file(lines, "house"); };
  CHECK(house("base = 'international'\nhalt_behind_king = true").rules() == game("killer").rules());
  CHECK(house("base = 'english'\nfirst_king_wins = true").rules() == game("english-breakthrough").rules());
  CHECK(house("base = 'frysk'").table_name() == "house");
  const Variant small = house("base = 'english'\nstart = 'W:WK29,30:BK1'");
  CHECK(to_fen(small, parse_fen(small, " Start ")) == "W:WK29,30:BK1");
  CHECK_THROWS_WITH(house("base = 'english'\nstart = 'W:W33:B1'"), ContainsSubstring("line 2: start: square off"));
  CHECK_THROWS_WITH(house("base = 'english'\nstart = 'W:W30:B'"), ContainsSubstring("not over"));
  CHECK_THROWS_WITH(house("base = 'giveaway'\nfirst_king_wins = true"), ContainsSubstring("losing game"));
}

}  // namespace crownhead::test
