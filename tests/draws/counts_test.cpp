#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

Referee referee_of(const std::string& name, const std::string& set = "official") {
  const Variant variant = variant_named(name);
  return Referee(variant, *load_draw_rules(variant, set));
}

GameState played(const Referee& referee, const std::string& fen, const std::string& moves) {
  GameState state = parse_fen(referee, fen);
  for (const std::string& move : split(moves, ' ')) {
    state = referee.after(state, parse_move(referee.variant(), state.position, move));
  }
  return state;
}

TEST_CASE("The quiet count starts afresh at a man's move, and a win on its last ply stands") {
  const Referee english = referee_of("english");
  CHECK(played(english, "W:WK19,30:BK1:H70", "19-15").quiet_left == 9);
  CHECK(played(english, "W:WK19,30:BK1:H70", "30-26").quiet_left == 80);
  CHECK(english.drawn_by(played(english, "W:WK19,30:BK1:H79", "19-15")) == DrawRule::quiet_count);
  const GameState blocked = played(english, "W:WK27:B28:H79", "27-32");
  CHECK(blocked.quiet_left == 0);
  CHECK_FALSE(english.drawn_by(blocked).has_value());
}

TEST_CASE("An ending count runs on, starts afresh and is capped as each set of rules says") {
  const Referee official = referee_of("international");
  const Referee lidraughts = referee_of("international", "lidraughts");
  CHECK(played(official, "W:W6,K20,K21:BK48:H20", "6-1").ending_left == 11);
  CHECK(played(official, "B:W6,K20,K21:BK48:H2", "48-37").ending_left == 10);
  CHECK(played(official, "B:W6,K20,K21:BK48:H2", "48-37 20-15 37-42").ending_left == 8);
  CHECK(played(lidraughts, "B:W6,K20,K21:BK48:H2", "48-37").ending_left == 29);
  CHECK(played(official, "B:W6,K1,K43:BK48:H28", "48x39").ending_left == 3);
  CHECK(played(lidraughts, "B:W6,K1,K43:BK48:H28", "48x39").ending_left == 10);
  CHECK(played(referee_of("russian"), "W:Wc7,Kc1:BKh4,a7:H3:E50", "c7-b8").ending_left == 60);
  CHECK(played(referee_of("pool"), "W:W5,K29,K30:BK20", "5-1").ending_left == 25);
  CHECK(parse_fen(referee_of("russian", "lidraughts"), "W:WKc1:Ba7:H40").plies_left() == no_count);
}

TEST_CASE("Frisian: a side with a man may not move one king a fourth time running") {  // Official Rules 2011, 17
  const Referee frisian = referee_of("frisian");
  const GameState third = played(frisian, "W:W45,K47:B6", "47-42 6-11 42-48 11-16 48-42 16-21");
  CHECK(to_fen(frisian, third) == "W:WK42,45:B21:+0+342");
  REQUIRE(frisian.moves(third).size() == 1);
  CHECK(frisian.after(third, frisian.moves(third)[0]).run(Colour::white).moves == 0);
  CHECK(played(frisian, "W:WK42,45,K50:B6:+0+242", "50-44").run(Colour::white).moves == 1);
  CHECK(played(frisian, "W:WK42:B6", "42-47").run(Colour::white).moves == 0);
  CHECK(frisian.moves(parse_fen(frisian, "W:WK42,45:B37:+0+342"))[0].is_capture());
}

TEST_CASE("A FEN keeps its counts, and impossible ones are refused with the cause") {
  const Referee russian = referee_of("russian");
  for (const std::string fen : {"W:WKc1,c7:BKh4,a7", "W:WKc1,c7:BKh4,a7:H3", "W:WKc1,c7:BKh4,a7:H3:E50"}) {
    CHECK(to_fen(russian, parse_fen(russian, fen)) == fen);
  }
  CHECK(parse_fen(russian, "W:WKc1,c7:BKh4,a7:H3:F41:E50").ending_left == 10);
  CHECK(parse_fen(russian, "W:WKc1,c7:BKh4,a7:H99999999999999999999").quiet_left == 0);
  CHECK_THROWS_WITH(parse_fen(russian, "W:WKc1,c7:BKh4,a7:H9:E3"), ContainsSubstring("E3 is less than H9"));
  CHECK_THROWS_WITH(parse_fen(russian, "W:WKc1,c7:BKh4,a7:H9:H3"), ContainsSubstring("given twice"));
  const Referee frisian = referee_of("frisian");
  CHECK_THROWS_WITH(parse_fen(frisian, "W:WK42,45:B21:+0+243"), ContainsSubstring("names no king"));
  CHECK_THROWS_WITH(parse_fen(frisian, "W:WK42,45:B21:+0+442"), ContainsSubstring("at most 3"));
  CHECK_THROWS_WITH(parse_fen(frisian, "W:WK42,45:B21:+242"), ContainsSubstring("Black's run and then White's"));
  CHECK_THROWS_WITH(parse_fen(frisian.variant(), "W:WK42,45:B21:+0+342"), ContainsSubstring("--draw-rules"));
}

TEST_CASE("Where no counts are known, none are made up") {
  CHECK_FALSE(load_draw_rules(variant_named("dameo"), "none").has_value());
  for (const std::string name : {"dameo", "english-losing", "swedish"}) {
    CHECK_THROWS_WITH(load_draw_rules(variant_named(name), "official"),
                      ContainsSubstring("no official draw rules are known"));
  }
  CHECK_THROWS_WITH(load_draw_rules(variant_named("english"), "lidraughts"),
                    ContainsSubstring("no lidraughts draw rules"));
  CHECK_THROWS_WITH(load_draw_rules(variant_named("english"), "fmjd"),
                    ContainsSubstring("none, official or lidraughts"));
}

TEST_CASE("A rule file states counts of its own") {
  const TempFolder folder;
  const auto rules_of = [&](const std::string& text) {
    write_file(folder.path() / "house.toml", "base = \"russian\"\n" + text);
    return load_draw_rules(load_variant((folder.path() / "house.toml").string()), "official");
  };
  const DrawRules rules = *rules_of(R"([draw_rules]
quiet = 20
[[draw_rules.ending]]
materials = ["KvKKM"]
plies = 24
cap = 6
cap_while = "weak-holds-diagonal")");
  CHECK(rules.limits({2, 0}, {1, 0}).quiet == 20);
  CHECK(rules.limits({2, 1}, {1, 0}).most_left(false, true) == 6);
  CHECK(rules.limits({2, 1}, {1, 0}).most_left(true, true) == 24);
  CHECK_THROWS_WITH(rules_of(""), ContainsSubstring("[draw_rules]"));
  CHECK_THROWS_WITH(rules_of("[draw_rules]\nquiet = 0"), ContainsSubstring("line 3: quiet must be a number from 1"));
  CHECK_THROWS_WITH(rules_of("[draw_rules]\nquite = 9"), ContainsSubstring("unknown key"));
  CHECK_THROWS_WITH(rules_of("[[draw_rules.ending]]\nmaterials = [\"KK\"]\nplies = 4"), ContainsSubstring("list like"));
  CHECK_THROWS_WITH(rules_of("losing = true\n[draw_rules]\nking_limit = 3"), ContainsSubstring("losing game"));
}

}  // namespace
}  // namespace crownhead::test
