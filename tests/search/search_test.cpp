#include "crownhead/search/search.hpp"

#include <limits>
#include <nlohmann/json.hpp>
#if __has_include(<stop_token>)
#include <stop_token>
#endif

#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/probe/best_play.hpp"
#include "tests/search/positions.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

constexpr SearcherOptions little_memory{1 << 20};

/// The plies that the searcher takes to win against the longest defence; nothing if it has not after `most`.
std::optional<int> plies_to_win(Searcher& searcher, const Tablebase& defender, Position position, int most) {
  const Colour winner = position.to_move;
  std::vector<Position> history;
  for (int ply = 0; ply <= most; ++ply) {
    REQUIRE(defender.wdl(position) == (position.to_move == winner ? Outcome::win : Outcome::loss));
    if (legal_moves(searcher.variant(), position).empty()) return ply;
    const Move move = position.to_move == winner ? *searcher.search(position, {.nodes = 20'000}, history).move
                                                 : rated_moves(defender, position).front().move;
    history.push_back(position);
    position = play(position, move);
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("Every variant is searched from its start, without tables, along a legal line", "[search]") {
  for (const Variant& variant : test::every_variant()) {
    INFO(variant.name());
    const SearchResult result = Searcher(variant, {1 << 16}).search(variant.start(), {.depth = 3});
    CHECK(result.depth == 3);
    CHECK(result.table_hits == 0);
    CHECK_FALSE(result.wdl);
    REQUIRE(result.move == result.line.at(0));
    Position position = variant.start();
    for (const Move& move : result.line) {
      REQUIRE(std::ranges::count(legal_moves(variant, position), move) == 1);
      position = play(position, move);
    }
  }
}

TEST_CASE("Captures are followed past the depth limit", "[search]") {
  const Variant english = variant_named("english");
  const Position position = parse_fen(english, "B:WK27,30,K32:BK20,21,K22,K28");
  const SearchResult plain = Searcher(english, little_memory).search(position, {.depth = 1});
  const Move gift = parse_move(english, position, "22-26");
  const SearchResult giving = Searcher(english, little_memory).search(position, {.depth = 1, .only_moves = {gift}});
  CHECK(line_text(english, position, giving.line) == std::vector<std::string>{"22-26", "30x23"});
  CHECK(giving.score < plain.score - 100);
}

TEST_CASE("Without tables, short wins and closed draws are proved", "[search]") {
  const Variant english = variant_named("english");
  Searcher searcher(english, little_memory);
  const Position won = parse_fen(english, "W:WK10,K14:BK1");
  const SearchResult win = searcher.search(won, {});
  CHECK(win.wdl == Outcome::win);
  REQUIRE(win.ends_within == test::shared_tables(english, 3, true).probe(won).dtw);
  CHECK(win.score == won_score - win.ends_within->count);

  const SearchResult draw = searcher.search(parse_fen(english, "W:WK1:BK32"), {});
  CHECK(draw.wdl == Outcome::draw);
  CHECK(draw.score == 0);
}

TEST_CASE("A finished game has a result and no move", "[search]") {
  for (const auto& [name, outcome] : {std::pair("english", Outcome::loss), std::pair("giveaway", Outcome::win)}) {
    const Variant variant = variant_named(name);
    const SearchResult result = Searcher(variant, little_memory).search(parse_fen(variant, "B:W28:B"), {});
    CHECK_FALSE(result.move);
    CHECK(result.wdl == outcome);
    CHECK(result.ends_within == Plies{0});
  }
}

TEST_CASE("The weaker side heads for a repetition, which is scored as a draw but proves nothing", "[search]") {
  const Variant english = variant_named("english");
  std::vector<Position> history;
  Position position = parse_fen(english, "B:WK1,21,22,23,24,25,26:BK4,5");
  for (const char* move : {"4-8", "1-6", "8-4", "6-1"}) {
    history.push_back(position);
    position = play(position, parse_move(english, position, move));
  }
  CHECK(Searcher(english, little_memory).search(position, {.depth = 4}).score < -300);
  const SearchResult result = Searcher(english, little_memory).search(position, {.depth = 4}, history);
  CHECK(move_text(english, position, *result.move) == "4-8");
  CHECK(result.score == 0);
  CHECK(result.proof == Proof{});
}

TEST_CASE("With wdl tables alone, won endings are won against the longest defence", "[search][large]") {
  const Variant variant = variant_named(GENERATE("english", "russian", "italian", "english-losing"));
  const Tablebase defender = test::shared_tables(variant, 4, true);
  const test::TempFolder folder;
  generate(make_plan(folder.path(), variant, {materials_up_to(variant, 4)}));
  const Tablebase wdl_only(folder.path(), variant);
  Searcher searcher(wdl_only, little_memory);
  std::mt19937 random(3);
  for (int games = 0; games < 6;) {
    const int white_pieces = 2 + static_cast<int>(random() % 2);
    const Position position = test::scattered(variant, white_pieces, 4 - white_pieces, random);
    const Value value = defender.probe(position);
    if (value.wdl != Outcome::win || value.dtw < Plies{25}) continue;
    INFO(variant.name() << ' ' << to_fen(variant, position) << " dtw " << value.dtw->count);
    CHECK(plies_to_win(searcher, defender, position, 3 * value.dtw->count));
    ++games;
  }
}

TEST_CASE("With distance tables the answer is exact and takes no search", "[search]") {
  const Variant english = variant_named("english");
  const Tablebase tables = test::shared_tables(english, 4, true);
  const Position position = parse_fen(english, "W:WK19,K23:B12,K28");
  const Value value = tables.probe(position);
  Searcher searcher(tables, little_memory);
  const SearchResult result = searcher.search(position, {});
  CHECK(result.nodes == 0);
  CHECK(result.ends_within == value.dtw);
  CHECK(plies_to_win(searcher, tables, position, 500) == value.dtw->count);
}

TEST_CASE("With dtc tables and no dtw, a win takes no search but has no known length", "[search]") {
  const Variant english = variant_named("english");
  const test::TempFolder folder;
  generate(make_plan(folder.path(), english, {.materials = materials_up_to(english, 3), .dtc = true}));
  const Tablebase tables(folder.path(), english);
  const Position position = parse_fen(english, "W:WK29,30:BK1");
  Searcher searcher(tables, little_memory);
  const SearchResult result = searcher.search(position, {});
  CHECK(result.nodes == 0);
  CHECK(result.score == proved_score);
  CHECK_FALSE(result.ends_within);
  CHECK(plies_to_win(searcher, test::shared_tables(english, 3, true), position, 100));
}

TEST_CASE("Each limit ends the search, and there is always a move", "[search]") {
  const Variant variant = variant_named("international");
  Searcher searcher(variant, little_memory);
  CHECK(searcher.search(variant.start(), {.nodes = 5000}).nodes == 5000);
  CHECK(searcher.search(variant.start(), {.nodes = 0}).move);
  CHECK(searcher.search(variant.start(), {.seconds = 0}).move);
  CHECK(searcher.search(variant.start(), {.seconds = 0.02}).seconds >= 0.02);

#ifdef __cpp_lib_jthread
  std::stop_source stop;  // the standard's tokens convert to ours
#else
  const StopSource stop;
#endif
  SearchLimits limits{.stop = stop.get_token()};
  limits.on_iteration = [&](const SearchResult& result) {
    if (result.depth == 6) stop.request_stop();
  };
  searcher.clear();
  CHECK(searcher.search(variant.start(), limits).depth == 6);
}

TEST_CASE("The search refuses what makes no sense", "[search]") {
  const Variant english = variant_named("english");
  Searcher searcher(english, little_memory);
  const Position start = english.start();
  CHECK_THROWS_AS(searcher.search(Position{}, {}), IllegalPosition);
  CHECK_THROWS_AS(searcher.search(start, {.depth = 0}), InvalidInput);
  CHECK_THROWS_AS(searcher.search(start, {.depth = max_search_depth + 1}), InvalidInput);
  CHECK_THROWS_AS(searcher.search(start, {.seconds = std::numeric_limits<double>::quiet_NaN()}), InvalidInput);
  CHECK_THROWS_AS(searcher.search(start, {.only_moves = {Move{}}}), IllegalMove);
  CHECK_THROWS_AS(Searcher(english, {0}), LimitExceeded);
}

TEST_CASE("crownhead search keeps a proof apart from a guess", "[search][cli]") {
  const auto answer = [](const std::string& fen) {
    const test::Finished run = test::run_crownhead({"search", fen, "--depth", "6", "--json"});
    REQUIRE(run.status == 0);
    return nlohmann::json::parse(run.out);
  };
  const nlohmann::json guess = answer("B:W21-32:B1-12");
  CHECK(guess["wdl"].is_null());
  CHECK(guess["move"] == guess["line"][0]);
  CHECK(guess["nodes"] > 0);
  CHECK(guess["table_hits"] == 0);
  const nlohmann::json proof = answer("W:W22:B18");
  CHECK(proof["wdl"] == "win");
  CHECK(proof["move"] == "22x15");
  CHECK(proof["score"] == 9999);
  CHECK(answer("B:W28:B")["move"].is_null());

  CHECK_THAT(test::run_crownhead({"search", "B:W21-32:B1-12", "--time", "0.05"}).out, ContainsSubstring("a guess"));
  CHECK_THAT(test::run_crownhead({"search", "W:W22:B18"}).out, ContainsSubstring("win, proved"));
  CHECK(test::run_crownhead({"search", "W:W33:B1"}).status == 1);
  CHECK(test::run_crownhead({"search", "W:W22:B18", "--depth", "0"}).status == 2);
  CHECK(test::run_crownhead({"search", "W:W22:B18", "--time", "-1"}).status == 2);
}

TEST_CASE("crownhead search tells of a folder that was named and is not there", "[search][cli]") {
  const test::TempFolder folder;
  const test::Finished run = test::run_crownhead({"search", "W:W22:B18", "--dir", (folder.path() / "absent").string()});
  CHECK(run.status == 0);
  CHECK_THAT(run.err, ContainsSubstring("absent: there is no such folder"));
  CHECK(test::run_crownhead({"search", "W:W22:B18", "--dir", folder.path().string()}).err.empty());
  CHECK(test::run_crownhead({"search", "W:W22:B18"}).err.empty());
}

TEST_CASE("A search that is out of time stops in the middle of a thicket of captures", "[search][large]") {
  const Variant ossetian = variant_named("ossetian");
  const Position position =
      parse_fen(ossetian, "B:Wa1:Bb2,b3,b4,b5,b6,c2,c4,c6,d2,d3,d4,d5,d6,e2,e4,e6,f2,f3,f4,f5,f6");
  const Move quiet = parse_move(ossetian, position, "f2-f1");
  const SearchResult result = Searcher(ossetian, little_memory).search(position, {.seconds = 0, .only_moves = {quiet}});
  CHECK(result.move == quiet);
  CHECK(result.nodes == 1);
}

}  // namespace crownhead
