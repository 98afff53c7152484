#include "../../fuzz/text_properties.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "tests/notation/mutation.hpp"
#include "tests/support/support.hpp"

namespace crownhead {
namespace {

std::string moves_of(const PdnLine& line) {
  std::string text;
  for (const PdnMove& move : line.moves) {
    text += (text.empty() ? "" : " ") + move.text + move.strength;
    for (const PdnLine& variation : move.variations) text += " (" + moves_of(variation) + ")";
  }
  return text;
}

/// Each game's moves and result, or its fault.
std::string outline(const std::string& pdn) {
  std::string text;
  for (const PdnGame& game : read_pdn(pdn)) {
    text += game.fault ? "<line " + std::to_string(game.fault->line) + ": " + game.fault->cause + ">"
                       : "<" + moves_of(game.main) + "|" + game.result + ">";
  }
  return text;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::vector<std::string> lines_of(std::string_view bytes, std::size_t chunk, std::size_t limit = 100) {
  LineReader reader([&, all = text_source(bytes)](std::span<char> buffer) { return all(buffer.first(chunk)); }, limit);
  std::vector<std::string> lines;
  while (const std::optional<TextLine> line = reader.next()) lines.emplace_back(line->too_long ? "long" : line->text);
  return lines;
}

TEST_CASE("Lines are the same in any encoding, however the bytes arrive", "[pdn]") {
  using namespace std::string_literals;
  using Lines = std::vector<std::string>;
  const std::size_t chunk = GENERATE(1, 2, 3, 1000);
  CHECK(lines_of("a\r\nb\rc\n\r\n\nd", chunk) == Lines{"a", "b", "c", "", "", "d"});
  CHECK(lines_of("\xEF\xBB\xBFé\n\xE9\x80\n", chunk) == Lines{"é", "\xE9\x80"});
  CHECK(lines_of("\xFF\xFE\xE9\0\r\0\n\0\x3D\xD8\0\xDE"s, chunk) == Lines{"é", "\U0001F600"});
  CHECK(lines_of("\xFE\xFF\0\xE9\0\n\xD8\x3D"s, chunk) == Lines{"é", "\xD8\x3D"});
  CHECK(lines_of("W\0\n\0"s, chunk) == Lines{"W"});
  CHECK(lines_of("1234\n12345\r\n123456789\nok\n123456", chunk, 4) == Lines{"1234", "long", "long", "ok", "long"});
  CHECK(lines_of("", chunk).empty());
}

TEST_CASE("A named encoding is decoded however the bytes arrive, and bad bytes are kept and reported", "[pdn]") {
  using namespace std::string_literals;
  const std::size_t chunk = GENERATE(1, 3, 1000);
  int faults = 0;
  const auto decoded = [&](std::string_view bytes, const std::string& encoding) {
    const ByteSource trickle = [&, all = text_source(bytes)](std::span<char> buffer) {
      return all(buffer.first(chunk));
    };
    LineReader reader(trickle, 100, {encoding, [&](const std::string&) { ++faults; }});
    return std::string(reader.next()->text);
  };
  CHECK(decoded("\xD7\xB8\xF0\xED\xFB\xE5", "windows-1251") == "Чёрные");
  CHECK(decoded("Dvo\xF8\xE1k", "ISO-8859-2") == "Dvořák");
  CHECK(decoded("\xCC\xF8\xC6\xE5", "gbk") == "跳棋");
  CHECK(decoded("Ha", "windows-1258") == "Ha");  // the decoder holds a letter back, in case an accent follows
  CHECK(faults == 0);
  CHECK(decoded("a\x98z", "windows-1251") == "a\x98z");
  CHECK(decoded("\0\xDCz\0"s, "UTF-16LE") == "\0\xDCz"s);
  CHECK(faults == 2);
  for (const char* name : {"", "klingon", "utf-8//IGNORE"}) CHECK_THROWS_AS(decoded("a", name), InvalidInput);
}

TEST_CASE("Moves are read as they are really written", "[pdn]") {
  CHECK(outline("1.32-28 1- 6 02. 28x 8 c3:e5 3.\nc3d4 3228 . *") == "<32-28 1-6 28x8 c3:e5 c3d4 3228|*>");
  CHECK(outline("1... 7-12 1-1 1. ... 1-12 1-0") == "<7-12|1-1><1-12|1-0>");
  CHECK(outline("1. 32-28?! 19-23(?) $1 2. *28x19 14x23* *") == "<32-28?! 19-23(?) 28x19* 14x23*|*>");
  CHECK(outline("1. 9-13 (1. 9-14 22-18 (22-17) 1-0) 21-17 *") == "<9-13 (9-14 22-18 (22-17)) 21-17|*>");
  CHECK(outline("1. 9-13 {22-18 (\n[%clk 0:01:00]} % 1-0\n21-17 7. - - ½-½") == "<9-13 21-17 -- --|1/2-1/2>");
  CHECK(outline("1. 32–28\u00A019×23 1/2 - 1/2") == "<32-28 19x23|1/2-1/2>");
  CHECK(outline("1. 9-13 /FEN \"B:W28:B9\"/ 9-14 *") == "<9-13 B:W28:B9 9-14|*>");
  CHECK(outline("Ch1 Endings\n1. ef4 de5 2. f:d6 *") == "<ef4 de5 f:d6|*>");
  CHECK(outline("1. 9x18 18x27! 32x23 *") == "<9x18x27! 32x23|*>");
  CHECK(outline("[Result \"4-6\"] 1. 10-4 4-6") == "<10-4|4-6>");
}

TEST_CASE("So are moves as they are printed", "[pdn]") {
  CHECK(outline("1. 28 x 19 X 2-0 1. 28 x 1 *") == "<28x19|2-0><28x1|*>");
  CHECK(outline("1) 32-28, 19-23 2) 28x19 +. 1-0") == "<32-28 19-23 28x19|1-0>");
  CHECK(outline("1. \u04413:\u04355 \u0430 : c5 2. e:g × 0,5-0,5") == "<c3:e5 a:c5 e:g|1/2-1/2>");
  CHECK(outline("1. 32\x96"
                "28\xA0"
                "19\xD7"
                "23 \xBD-\xBD") == "<32-28 19x23|1/2-1/2>");
  CHECK(outline("1. 9-13 * {only} 22-18 *\n2. * 10-14 * 0-1") == "<9-13* 22-18* 10-14**|0-1>");
  CHECK(outline("1. 9-13 * 1. 9-14 *\n\n2. 9-15 *") == "<9-13|*><9-14|*><9-15|*>");
  CHECK(outline("9-13 *\n9-14 *") == "<9-13|*><9-14|*>");
  CHECK(outline("1. 9-13 and wins\n\n2. The next one\n[Event \"b\"]\nWhite to play\n9-14. Drawn.") ==
        "<9-13|><9-14|Drawn.>");
  CHECK_THAT(outline("[Event \"a\"]\n\nSolution: 9-13\n\n[Event \"b\"]"),
             ContainsSubstring("'Solution:' is not a move"));
}

TEST_CASE("No move is lost in what is taken for prose, or after a star", "[pdn]") {
  CHECK(outline("1. cd4 fe5\n2. d : f6 hg7\n3. c:e hg7") == "<cd4 fe5 d:f6 hg7 c:e hg7|>");
  CHECK(outline("1. c3:e5 winning h8-g7 и белые выигрывают.") == "<c3:e5 h8-g7|>");
  CHECK(outline("[Event a] 9-13 *\n22-18 1:0") == "<9-13* 22-18|1:0>");
  CHECK(outline("1. 9-13 and Black wins.") == "<9-13|and Black wins.>");
  CHECK(outline("1. The opposition (Payne)\n[Event a] *\n13. Drummond, 1850-51\n[Event b] *") == "<|*><|*>");
  CHECK(outline("1. 9-13 *! 22-18 *; 2. 10-14 * $1 18x9 0-1") == "<9-13*! 22-18* 10-14* 18x9|0-1>");
  CHECK(outline("1. 9-13 22-18 *\n9-14 * 9-15 *") == "<9-13 22-18|*><9-14|*><9-15|*>");
}

TEST_CASE("What follows a semicolon is moves only if the game can go on so", "[pdn]") {
  CHECK(outline("1. 9-13 22-18; 2. 10-14 18x9; 3. 5x14; 1-0") == "<9-13 22-18 10-14 18x9 5x14|1-0>");
  CHECK(outline("1. 9-13 ; 9-14 is better\n22-18 *") == "<9-13 22-18|*>");
  CHECK(outline("1. 9-13 ; 22-17 is the usual reply\n*") == "<9-13|*>");
  CHECK(outline("1. 9-13 ; 1. 9-14 22-18\n22-18 *") == "<9-13 22-18|*>");
  CHECK(outline("1. 9-13 ; 22-17\n22-18; 2. 10-14 *") == "<9-13 22-18 10-14|*>");
  CHECK(outline("1. 9-13\n; 22-18\n*") == "<9-13|*>");
  CHECK(outline("1. 9-13 22-18; 2. 10-14 18x9 e as brancas ganham.") == "<9-13 22-18 10-14 18x9|>");
  CHECK(outline("1. 9-13 22-18 ; 10-14 only draws") == "<9-13 22-18|>");
  CHECK(outline("[Result \"1-0\"] 1. 9-13 ; 1-0\n22-18; {a\nb} 2. 10-14") == "<9-13 22-18 10-14|>");
  CHECK(outline("[GameType \"20\"] 1. 32-28 (19-23); 2. 28x19 (14x23) ; 15-20\n3. 37-32") ==
        "<32-28 19-23 28x19 14x23 37-32|>");
  CHECK(read_pdn("1. 9-13 22-18; 2. 10-16 18-14").at(0).warnings.size() == 1);
  const PdnGame slip = read_pdn("9-13 *\n\n[Event \"a\"]\n1. 9-13 22-18; 2. 10-14 18x9;\n3. 5x14; 31-20").at(1);
  CHECK((slip.number == 2 && slip.main.moves.size() == 5));
  CHECK(slip.warnings.at(0).line == 5);
}

TEST_CASE("A move in brackets is a reply only if it is no variation", "[pdn]") {
  CHECK(outline("[GameType \"20\"] 1. 32-28 (31-27) (19-23) (18-23) 2. 28x19 (14x23)") ==
        "<32-28 (31-27) 19-23 (18-23) 28x19 14x23|>");
  CHECK(outline("[GameType \"20\"] [FEN \"B:W32:B19\"] 1... (19-23) 2. 32-27") == "<19-23 32-27|>");
  CHECK(outline("[GameType \"20\"] 1. 32-28 (19-23) 18-23") == "<32-28 (19-23) 18-23|>");
}

TEST_CASE("Tags that no moves follow stay with their own game", "[pdn]") {
  const auto events = [](const std::string& pdn) {
    std::string text;
    for (const PdnGame& game : read_pdn(pdn))
      text += std::string(game.tag("Event")) + std::string(game.tag("FEN")) + ' ';
    return text;
  };
  CHECK(events("[Event a][FEN 1][Result 1-0][Event b][FEN 2][Result 1-0]") == "a1 b2 ");
  CHECK(events("[FEN 1]\n\n[Event b]\n[FEN 2]\n\n[Event c]\n[White x]\n[White y]\n[FEN 3]") == "1 b2 c3 ");
  CHECK(events("[FEN 1]\n\n{Second}\n[Event b]\n[FEN 2]") == "1 b2 ");
  CHECK(events("[FEN 1][Result 1-0][Event b][FEN 2]") == "1 b2 ");
  CHECK(events("[Event a][FEN 1][Event b] 9-13") == "a1 b ");
  CHECK(read_pdn("[FEN 1][GameType 25][FEN 2]").at(1).warnings.size() == 1);
  CHECK(read_pdn("[FEN 1][GameType 25][FEN 2][GameType 21]").at(1).warnings.empty());
  CHECK(events("[Event a][Result 1-0][Event b][Result 0-1]") == "a b ");
  CHECK(to_pdn(read_pdn("[FEN 1]\n\n[Event b]\n[FEN 2]\noops 1-0").at(1)) == "[Event b]\n[FEN 2]\noops 1-0\n");
}

TEST_CASE("A game ends at a result, at the next tags or with the file", "[pdn]") {
  CHECK(outline("[FEN \"W:W22:B9\"] 0-1 1. 2-0 [Event \"a\"] 9-13 [Event \"b\"] 9-14") == "<|0-1><|2-0><9-13|><9-14|>");
  CHECK(outline("[FEN \"W:W22:B9\"]\n[Result \"1-0\"]\n[FEN \"W:W23:B9\"]") == "<|><|>");
  CHECK(outline("[Event \"a\"]\n\n[Annotator \"x\"]\n[Annotator \"y\"]\n*") == "<|*>");
  CHECK(outline("[Result \"4-6\"] 1. 32-28 4-6\n[Result \"1+ - 1-\"] 1. 32-28 1+ - 1-\n") ==
        "<32-28|4-6><32-28|1+ - 1->");
  CHECK(outline("-[Event \"a\"] 1-0 !? [Event \"b\"] *") == "<|1-0><|*>");
  CHECK(outline("My book\n-------\n{preface}\n[Event \"a\"] * {after}\nThe end\n\x1A") == "<|*>");
}

TEST_CASE("Tags may be padded, escaped, unescaped or Italian", "[pdn]") {
  const PdnGame game = read_pdn(R"([Dati    "a \"b\" ]"] [ Bianco "The "Big" One" ][nero “c”]
[Site "C:\"]
[Round 3] [Risultato "0-1"] [Date ""] *)")
                           .at(0);
  CHECK(game.title() == R"(a "b" ]: The "Big" One - c)");
  CHECK(game.tag("site") == "C:\\");
  CHECK(game.tag("Round") == "3");
  CHECK(game.tag("Result") == "0-1");
  CHECK(read_pdn(to_pdn(game)).at(0).tags == game.tags);
  CHECK(read_pdn("[Event \"[a “b” ]\"]").at(0).tag("Event") == "[a “b” ]");
}

TEST_CASE("A bad game is reported with its line, and the next one is read", "[pdn]") {
  const auto [bad, cause] = GENERATE(table<std::string, std::string>({
      {"1. 9-13 resigns 1-0", "'resigns' is not a move"},
      {"1. 9-13 {lost brace\n", "a comment is never closed"},
      {"1. 9-13 (9-14 1-0", "a variation is never closed"},
      {"1. 9-13 ) 1-0", "a ) closes no variation"},
      {"[FEN \"W:W22:B9\n[Result \"1-0\"] 1-0", "'[FEN \"W:W22:B9' is not a tag"},
      {"9-13 " + repeated("(9-13 ", max_pdn_nesting + 1), "variations may nest at most 100 deep"},
      {std::string(max_pdn_line_bytes + 1, '('), "a line may have at most 1,048,576 bytes"},
      {repeated("9-13 ", max_pdn_moves + 1), "a game may have at most 100,000 moves"},
      {repeated("[Note \"\"]", max_pdn_tags), "a game may have at most 256 tags"},
  }));
  const std::string text = outline("[Event \"a\"]\n" + bad + "\n[Event \"b\"]\n1. 9-14 *");
  CHECK_THAT(text, ContainsSubstring("<line 2: " + cause));
  CHECK(text.substr(text.find('>')) == "><9-14|*>");
}

TEST_CASE("What is at a limit is read, and what is past one is refused without reading on", "[pdn]") {
  const std::string deepest = "9-13" + repeated(" (9-13", max_pdn_nesting) + repeated(")", max_pdn_nesting);
  CHECK(outline(deepest) == "<" + deepest + "|>");
  CHECK_THAT(outline("9-13 {" + repeated(std::string(1023, 'a') + '\n', 4097) + "} *"),
             ContainsSubstring("at most 4,194,304 bytes"));
  std::size_t asked = 0;
  LineReader endless(
      [&](std::span<char> buffer) {
        std::ranges::fill(buffer, 'a');
        asked += buffer.size();
        return buffer.size();
      },
      max_pdn_line_bytes);
  CHECK(endless.next()->too_long);
  CHECK(asked < 2 * max_pdn_line_bytes);
}

TEST_CASE("A game that cannot be read is written as it stood", "[pdn]") {
  const std::vector<PdnGame> games = read_pdn("9-13 * [Event \"a\"]\r\n1. 9-13 oops {x}\r\n1-0 [Event \"b\"] *");
  CHECK(to_pdn(games.at(1)) == "[Event \"a\"]\n1. 9-13 oops {x}\n1-0\n");
}

TEST_CASE("1-0 is a win for the side that starts an ordinary game", "[pdn]") {
  const Variant english = variant_named("english");
  const Variant russian = variant_named("russian");
  CHECK(outcome_of_result(english, "1-0", Colour::black) == Outcome::win);
  CHECK(outcome_of_result(english, "1-0", Colour::white) == Outcome::loss);
  CHECK(outcome_of_result(russian, "2-0", Colour::white) == Outcome::win);
  CHECK(outcome_of_result(russian, "0 - 2", Colour::white) == Outcome::loss);
  CHECK(outcome_of_result(russian, "1-1", Colour::white) == Outcome::draw);
  for (const char* text : {"*", "0-0", "4-6", ""}) CHECK_FALSE(outcome_of_result(russian, text, Colour::white));
}

TEST_CASE("Tags name the variant", "[pdn]") {
  CHECK(reading_of(read_pdn("[GameType \"20,W,10,10,N1,0\"]").at(0), variant_named("dameo")).written.name() ==
        "international");
  CHECK(reading_of(read_pdn("[GameType \"20\"][Variant \"Antidraughts\"]").at(0), variant_named("dameo"))
            .written.name() == "international-losing");
  CHECK(reading_of(read_pdn("[GameType \"21\"][Variant \"Standard\"]").at(0), variant_named("dameo")).written.name() ==
        "english");
  CHECK(reading_of(read_pdn("[Event \"a\"]").at(0), variant_named("dameo")).assumed);
  CHECK_THROWS_WITH(reading_of(read_pdn("[GameType \"77\"]").at(0), variant_named("dameo")),
                    ContainsSubstring("not a known game"));
  CHECK(reading_of(read_pdn("[GameType \"22\"][Variant \"?\"]").at(0), variant_named("dameo")).written.name() ==
        "italian");
  CHECK(reading_of(read_pdn("[GameType \"?\"][Variant \"?\"]").at(0), variant_named("dameo")).assumed);
}

TEST_CASE("Later moves settle an abridged capture, and nothing else does", "[pdn]") {
  const Variant english = variant_named("english");
  const auto played = [&](const std::string& moves) {
    return replay(english, parse_fen(english, "W:W26:B14,15,22,23"), read_pdn(moves).at(0).main);
  };
  CHECK(to_fen(english, played("26x10 23-27").end) == "W:W10:B15,27");
  CHECK(to_fen(english, played("26x10 22-25").end) == "W:W10:B14,25");
  CHECK_THAT(played("26x10").fault->cause, ContainsSubstring("26x17x10") && ContainsSubstring("26x19x10"));
  CHECK(played("26x10").moves.empty());
  CHECK(played("26x17x10\n22-25").fault->line == 2);
  const Replay unknown = played("26x17x10 2. - 10-6");
  CHECK((unknown.moves.size() == 1 && !unknown.whole && !unknown.fault));
  CHECK(to_fen(english, played("26x17x10 /FEN \"B:W28:B9\"/ 9-14").end) == "W:W28:B14");
}

TEST_CASE("A game starts from its FEN, from a set-up before its moves, or as usual", "[pdn]") {
  const Variant english = variant_named("english");
  const auto start = [&](const std::string& pdn) { return start_of(english, read_pdn(pdn).at(0)); };
  const Position set_up = parse_fen(english, "B:W28:B9");
  CHECK(start("{x} /FEN \"B:W28:B9\"/ 9-14 *") == set_up);
  CHECK(start("[FEN \"?\"] /FEN \"B:W28:B9\"/ /FEN \"W:W28:B9\"/ *") == set_up);
  CHECK(start("[FEN \"B:W28:B9\"] /FEN \"W:W28:B9\"/ *") == set_up);
  CHECK(start("[FEN \"?\"] 9-14 *") == english.start());
  CHECK(start("9-14 /FEN \"B:W28:B9\"/ *") == english.start());
  CHECK(to_fen(english, replay(english, set_up, read_pdn("9-14 /FEN \"B::\"/ 14-18").at(0).main).end) == "W:W28:B18");
}

TEST_CASE("Three dots fill a gap, or stand for a move that is not known", "[pdn]") {
  const Variant english = variant_named("english");
  const auto [moves, known, whole] = GENERATE(table<std::string, std::size_t, bool>({
      {"1. ... 9-13 22-18", 2, true},
      {"1. 9-13 ... {x} 1. ... 22-18", 2, true},
      {"1. ... 22-18 2. 9-13", 0, false},
      {"1. 9-13 ... 2. 10-14", 1, false},
      {"1. 9-13 22-18 2. ... ... 3. 6-9", 2, false},
  }));
  CAPTURE(moves);
  const PdnGame game = read_pdn(moves).at(0);
  for (const PdnGame& read : {game, read_pdn(to_pdn(game)).at(0)}) {
    const Replay played = replay(english, english.start(), read.main);
    CHECK_FALSE(played.fault);
    CHECK(played.moves.size() == known);
    CHECK(played.whole == whole);
  }
  CHECK(replay(english, english.start(), read_pdn("1. ... 1-32").at(0).main).fault);
}

TEST_CASE("Random games of every variant are written and read back", "[pdn]") {
  std::mt19937 random(3);
  for (const std::string& name : all_game_names()) {
    const Variant variant = variant_named(name);
    std::vector<Move> moves;
    Position position = variant.start();
    for (MoveList legal; moves.size() < 150 && !(legal = legal_moves(variant, position)).empty();) {
      position = play(position, moves.emplace_back(legal[random() % legal.size()]));
    }
    const PdnGame game = read_pdn(to_pdn(game_of(variant, variant.start(), moves, Outcome::win))).at(0);
    CAPTURE(name);
    CHECK(reading_of(game, variant_named("dameo")).written.name() == name);
    CHECK(outcome_of_result(variant, game.tag("Result"), variant.start().to_move) == Outcome::win);
    CHECK(replay(variant, start_of(variant, game), game.main).end == position);
  }
}

TEST_CASE("A damaged book keeps most of its games", "[pdn]") {
  const std::string book = test::read_file(test::source_folder() / "tests/data/problems.pdn");
  const Variant& english = fuzz::sample_variants().front();
  REQUIRE(fuzz::check_pdn_properties(english, book) == 7);
  std::mt19937 random(4);
  for (int round = 0; round < (test::sanitized ? 150 : 2000); ++round) {
    const std::string text = book.substr(0, 2) + test::mutated(book.substr(2), random);
    CAPTURE(text);
    REQUIRE(fuzz::check_pdn_properties(english, text) >= 4);
  }
}

}  // namespace
}  // namespace crownhead
