#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "crownhead/search/search.hpp"
#include "tests/search/positions.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

// Whatever the search calls certain is held against tables that it has not seen.

namespace crownhead {
namespace {

/// The wdl tables of another folder up to some number of pieces, and no others.
class SmallerTables {
 public:
  SmallerTables(const Tablebase& all, int pieces) : tablebase_(folder_.path(), all.variant()) {
    for (const Material material : all.materials()) {
      if (material.piece_count() > pieces) continue;
      const TableId table{material, Metric::wdl};
      const std::filesystem::path link = table_path(folder_.path(), all.variant(), table);
      std::filesystem::create_directories(link.parent_path());
      std::filesystem::create_symlink(std::filesystem::absolute(table_path(all.folder(), all.variant(), table)), link);
    }
  }

  [[nodiscard]] const Tablebase& tablebase() const { return tablebase_; }

 private:
  test::TempFolder folder_;
  Tablebase tablebase_;
};

struct ProofCount {
  int wins = 0;
  int draws = 0;
  int losses = 0;
  int bounds = 0;  ///< "at least a draw" or "at most a draw"

  void add(const SearchResult& result) {
    wins += result.wdl == Outcome::win ? 1 : 0;
    draws += result.wdl == Outcome::draw ? 1 : 0;
    losses += result.wdl == Outcome::loss ? 1 : 0;
    bounds += !result.wdl && result.proof != Proof{} ? 1 : 0;
  }
};

void check_against(const Tablebase& truth, const Position& position, const SearchResult& result) {
  INFO(truth.variant().name() << ' ' << to_fen(truth.variant(), position));
  const Value value = truth.probe(position);
  CHECK(result.proof.at_least <= value.wdl);
  CHECK(result.proof.at_most >= value.wdl);
  CHECK(result.wdl == result.proof.outcome());
  REQUIRE(result.move);
  if (result.wdl) CHECK(reversed(truth.wdl(play(position, *result.move))) == value.wdl);
  if (result.ends_within && value.dtw) CHECK(result.ends_within >= value.dtw);
  CHECK((std::abs(result.score) > max_guess_score) == (result.wdl && result.wdl != Outcome::draw));
}

}  // namespace

TEST_CASE("A proof is never wrong in any variant, with tables or without", "[search]") {
  std::mt19937 random(1);
  ProofCount count;
  for (const Variant& variant : test::every_variant()) {
    if (test::sanitized && !variant.name().starts_with("english")) continue;
    const Tablebase truth = test::shared_tables(variant, 3, variant.board().square_count() <= 32);
    const SmallerTables smaller(truth, 2);
    std::array searchers{Searcher(variant, {1 << 16}), Searcher(smaller.tablebase(), {1 << 16})};
    for (Searcher& searcher : searchers) {
      for (int i = 0; i < 3; ++i) {
        const Position position = test::scattered(variant, 2, 1, random);
        const SearchResult result = searcher.search(position, {.nodes = 10'000});
        check_against(truth, position, result);
        count.add(result);
      }
    }
  }
  CHECK(count.wins > 0);
  CHECK(count.draws > 0);
  CHECK(count.losses > 0);
}

TEST_CASE("Neither a game's repetitions nor a crowded transposition table spoil a proof", "[search]") {
  const Variant variant =
      variant_named(GENERATE(take(test::sanitized ? 1 : 3, values({"english", "russian", "english-losing"}))));
  const Tablebase truth = test::shared_tables(variant, 4, true);
  const SmallerTables smaller(truth, 3);
  Searcher searcher(smaller.tablebase(), {GENERATE(std::size_t{1} << 10, std::size_t{1} << 20)});
  std::mt19937 random(2);
  ProofCount count;
  for (int game = 0; game < (test::sanitized ? 3 : 30); ++game) {
    // Random kings' moves come back often, and so put the winning lines into the history.
    std::vector<Position> history;
    Position position = test::scattered(variant, 2, 2, random);
    for (MoveList moves; history.size() < 12 && !(moves = legal_moves(variant, position)).empty();) {
      const SearchResult result = searcher.search(position, {.nodes = 1 + random() % 6000}, history);
      check_against(truth, position, result);
      count.add(result);
      history.push_back(position);
      position = play(position, moves[random() % moves.size()]);
    }
  }
  CHECK(count.wins + count.losses > 0);
}

TEST_CASE("A search that is cut short keeps the tables' result, and promises no quicker end", "[search]") {
  const Variant english = variant_named("english");
  const Tablebase truth = test::shared_tables(english, 4, true);
  const SmallerTables wdl_only(truth, 3);
  std::mt19937 random(4);
  int ends_in_sight = 0;
  for (int i = 0; i < (test::sanitized ? 20 : 200); ++i) {
    const Position position = test::scattered(english, 2, 1, random);
    for (std::uint64_t nodes = 0; nodes < 1000; nodes += 1 + nodes / 2) {
      const SearchResult result = Searcher(wdl_only.tablebase(), {1 << 14}).search(position, {.nodes = nodes});
      CHECK(result.wdl);
      check_against(truth, position, result);
      ends_in_sight += result.ends_within ? 1 : 0;
    }
  }
  CHECK(ends_in_sight > 0);
}

TEST_CASE("With 6-piece tables the search proves a 7-piece win", "[search][large]") {
  const Variant english = variant_named("english");
  const Tablebase tables = test::shared_tables(english, {{parse_material(english, "KKMvKKM")}});
  const Position position = parse_fen(english, "B:W30,K27,K32:BK20,21,K22,K28");
  const SearchResult result = Searcher(tables).search(position, {.depth = 4});
  CHECK(result.wdl == Outcome::win);
  CHECK(result.table_hits > 0);
  CHECK_FALSE(Searcher(english).search(position, {.depth = 4}).wdl);
}

// CROWNHEAD_DIR=DIR search_tests "[seven]", where DIR has the English tables up to 7 pieces.
TEST_CASE("With 6-piece tables no proof is wrong on 1,000 random 7-piece positions", "[search][.long][seven]") {
  const Variant english = variant_named("english");
  const Tablebase truth(default_folder(), english);
  const SmallerTables six(truth, 6);
  Searcher searcher(six.tablebase());
  std::mt19937 random(7);
  ProofCount count;
  for (int i = 0; i < 1000; ++i) {
    // Mostly 4 against 3, where the result is in doubt.
    const int white_pieces = i % 10 == 0 ? 5 : i % 10 == 1 ? 6 : 4;
    const Position position = test::scattered(english, white_pieces, 7 - white_pieces, random);
    const SearchResult result = searcher.search(position, {.nodes = 200'000, .until_proved = true});
    check_against(truth, position, result);
    count.add(result);
  }
  fmt::print("proved {} wins, {} draws and {} losses; {} more have one bound\n", count.wins, count.draws, count.losses,
             count.bounds);
  CHECK(count.wins + count.draws + count.losses > 500);
}

}  // namespace crownhead
