#include "../../fuzz/text_properties.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "tests/notation/mutation.hpp"
#include "tests/support/support.hpp"

namespace crownhead {
namespace {

std::string canonical(const std::string& variant_name, const std::string& text) {
  const Variant variant = variant_named(variant_name);
  return to_fen(variant, parse_fen(variant, text));
}

std::string move_meant(const std::string& variant_name, const std::string& fen, const std::string& text) {
  const Variant variant = variant_named(variant_name);
  const Position position = parse_fen(variant, fen);
  return move_text(variant, position, parse_move(variant, position, text));
}

TEST_CASE("Every known form of FEN is read, or refused with its cause", "[fen]") {
  const std::vector<test::Row> rows = test::data_rows("fen-forms.tsv");
  REQUIRE(rows.size() >= 50);
  for (const test::Row& row : rows) {
    CAPTURE(row.at("input"));
    const std::string& expected = row.at("expected");
    if (expected.starts_with("error: ")) {
      CHECK_THROWS_WITH(canonical(row.at("variant"), row.at("input")), ContainsSubstring(expected.substr(7)));
    } else {
      CHECK(canonical(row.at("variant"), row.at("input")) == expected);
    }
  }
}

TEST_CASE("A FEN survives a word processor", "[fen]") {
  CHECK(canonical("english", "\uFEFF[FEN “W:W21–23,\u00A0K5:B9.”]\r\n") == "W:WK5,21,22,23:B9");
  CHECK(canonical("english", "'W:W22:B9'") == "W:W22:B9");
}

TEST_CASE("A list that has lost its colour is not read as something else", "[fen]") {
  CHECK_THROWS_WITH(canonical("russian", "W:Wc3:b6"), ContainsSubstring("is a list's W or B missing?"));
  CHECK_THROWS_WITH(canonical("russian", "W:Wc3:h6"), ContainsSubstring("not a list that begins with W or B"));
  CHECK(canonical("russian", "W:Wc3:Bb6:H6:F8") == "W:Wc3:Bb6");
}

TEST_CASE("Ambiguous and overlong positions are refused", "[fen]") {
  CHECK_THROWS_WITH(canonical("english", "W:Wc3:Bb6"), ContainsSubstring("ambiguous"));
  CHECK_THROWS_WITH(canonical("english", "Wb" + std::string(30, 'e') + "w"), ContainsSubstring("ambiguous"));
  CHECK_THROWS_WITH(canonical("international", "Wq" + std::string(49, 'e')), ContainsSubstring("stray character"));
  CHECK_THROWS_WITH(canonical("english", "W:W22:B9" + std::string(max_fen_length, ' ')), ContainsSubstring("at most"));
  CHECK_THROWS_WITH(canonical("frisian", "W:WK46,30:B9:H0:F1:+346+0"), ContainsSubstring("three moves"));
  CHECK(canonical("frisian", "W:WK46,30:B9:H0:F1:+246+0") == "W:W30,K46:B9");
}

TEST_CASE("Moves are matched against the legal ones", "[moves]") {
  for (const char* text : {"32-28", "32- 28", "3228", "32x28", "*32-28", "32-28?!"}) {
    CHECK(move_meant("international", "W:W32:B1", text) == "32-28");
  }
  CHECK(move_meant("international", "B:W32:B1", "01-06") == "1-6");
  CHECK(move_meant("international", "W:W28:B12,22", "28x8") == "28x17x8");
  CHECK(move_meant("english", "W:W18:B14", "18-9") == "18x9");
  CHECK(move_meant("russian", "W:Wc3:Bh8", "c3d4") == "c3-d4");
  CHECK(move_meant("russian", "W:Wc3:Bd4", "C3xE5") == "c3:e5");
  CHECK(move_meant("english", "W:W26:B14,15,22,23", "26x19x10") == "26x19x10");
  CHECK_THROWS_WITH(move_meant("english", "W:W26:B14,15,22,23", "26x10"),
                    ContainsSubstring("26x17x10") && ContainsSubstring("26x19x10"));
  CHECK(move_meant("english", "W:WK10:B14,15,22,23", "10x10") ==
        move_meant("english", "W:WK10:B14,15,22,23", "10x19x26x17x10"));
  CHECK_THROWS_WITH(move_meant("english", "W:W18:B14", "18-15"), ContainsSubstring("the moves are 18x9"));
  CHECK_THROWS_WITH(move_meant("english", "W:W18:B14", "18"), ContainsSubstring("two squares"));
  CHECK_THROWS_AS(move_meant("english", "W:W18:B14", "!?"), IllegalMove);
}

TEST_CASE("The squares, positions and moves of every variant read back", "[fen][moves]") {
  std::mt19937 random(1);
  for (const Variant& variant : test::every_variant()) {
    CAPTURE(variant.name());
    for (const Square square : variant.board().squares()) {
      REQUIRE(parse_square(variant, square_name(variant, square)) == square);
    }
    Position position = variant.start();
    for (int ply = 0; ply < (test::sanitized ? 60 : 300); ++ply) {
      REQUIRE(fuzz::check_fen_properties(variant, to_fen(variant, position)));
      REQUIRE(parse_fen(variant, to_fen(variant, position)) == position);
      const MoveList moves = legal_moves(variant, position);
      if (moves.empty()) break;
      const Move move = moves[random() % moves.size()];
      REQUIRE(parse_move(variant, position, move_text(variant, position, move)) == move);
      position = play(position, move);
    }
  }
}

TEST_CASE("A damaged FEN is a legal position or a refusal", "[fen]") {
  std::mt19937 random(2);
  int positions = 0;
  for (const test::Row& row : test::data_rows("fen-forms.tsv")) {
    const Variant variant = variant_named(row.at("variant"));
    for (int round = 0; round < (test::sanitized ? 60 : 400); ++round) {
      const std::string text = test::mutated(row.at("input"), random);
      CAPTURE(text);
      positions += fuzz::check_fen_properties(variant, text) ? 1 : 0;
    }
  }
  CHECK(positions > 50);
}

}  // namespace
}  // namespace crownhead
