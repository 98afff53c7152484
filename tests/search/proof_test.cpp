#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/search/search.hpp"
#include "search/prover/freedom.hpp"
#include "tests/search/positions.hpp"
#include "tests/search/smaller_tables.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

// Whatever the search calls certain is held against tables that it has not seen.

namespace crownhead {
namespace {

using test::SmallerTables;

struct ProofCount {
  int wins = 0;
  int draws = 0;
  int losses = 0;
  int bounds = 0;  ///< "at least a draw" or "at most a draw"

  void add(Proof proof) {
    wins += proof.outcome() == Outcome::win ? 1 : 0;
    draws += proof.outcome() == Outcome::draw ? 1 : 0;
    losses += proof.outcome() == Outcome::loss ? 1 : 0;
    bounds += !proof.outcome() && proof != Proof{} ? 1 : 0;
  }
};

void check_against(const Tablebase& truth, const Position& position, const SearchResult& result) {
  INFO(truth.variant().name() << ' ' << to_fen(truth.variant(), position));
  const Value value = truth.probe(position);
  CHECK(result.proof.at_least <= value.wdl);
  CHECK(result.proof.at_most >= value.wdl);
  CHECK(result.wdl == result.proof.outcome());
  REQUIRE(result.move);
  CHECK(reversed(truth.wdl(play(position, *result.move))) >= result.proof.at_least);
  if (result.ends_within && value.dtw) CHECK(result.ends_within >= value.dtw);
  CHECK((std::abs(result.score) > max_guess_score) == (result.wdl && result.wdl != Outcome::draw));
}

void check_against(const Tablebase& truth, const Position& position, const ProofResult& result) {
  INFO(truth.variant().name() << ' ' << to_fen(truth.variant(), position));
  const auto holds = [](Proof proof, Outcome outcome) { return proof.at_least <= outcome && outcome <= proof.at_most; };
  CHECK(holds(result.proof, truth.wdl(position)));
  CHECK(result.moves.at(0).proof.at_least == result.proof.at_least);
  for (const auto& [move, proof] : result.moves) CHECK(holds(proof, reversed(truth.wdl(play(position, move)))));
}

/// Random positions of one and two pieces more than the prover's tables have, as far as the folder has their own.
void prove_at_random(const Variant& variant, int table_pieces) {
  const Tablebase truth(default_folder(), variant, {.cache_bytes = std::size_t{1} << 30});
  const SmallerTables smaller(truth, {.wdl = table_pieces});
  const ProofLimits limits{.nodes = 30'000, .threads = 2};
  Prover prover(smaller.tablebase(), std::size_t{64} << 20);
  std::mt19937 random(7);
  ProofCount count;
  int tried = 0;
  for (int i = 0; tried < 10'000 && i < 30'000; ++i) {
    // Mostly even forces, where the result is in doubt.
    const int pieces = table_pieces + 1 + i % 2;
    const int white_pieces = (pieces + 1) / 2 + (i % 10 < 2 ? 1 : 0);
    const Position position = test::scattered(variant, white_pieces, pieces - white_pieces, random);
    if (!truth.has({Material::of(position)})) continue;
    const ProofResult result = prover.prove(position, limits);
    check_against(truth, position, result);
    count.add(result.proof);
    ++tried;
  }
  fmt::print("{}: of {} positions, proved {} wins, {} draws and {} losses; {} more have one bound\n", variant.name(),
             tried, count.wins, count.draws, count.losses, count.bounds);
  CHECK(count.wins + count.draws + count.losses > 5'000);
}

}  // namespace

TEST_CASE("The prover is never wrong in any variant, about a position or a move", "[prover]") {
  std::mt19937 random(5);
  ProofCount count;
  for (const Variant& variant : test::every_variant()) {
    if (test::sanitized && !variant.name().starts_with("english") && variant.name() != "russian") continue;
    const Tablebase truth = test::shared_tables(variant, 3);
    const SmallerTables smaller(truth, {.wdl = 2});
    std::array provers{Prover(variant, 1 << 18), Prover(smaller.tablebase(), 1 << 18)};
    for (Prover& prover : provers) {
      for (int i = 0; i < (test::sanitized ? 20 : 2); ++i) {
        const Position position = test::scattered(variant, 2, 1, random);
        const ProofResult result = prover.prove(position, {.nodes = 5'000});
        check_against(truth, position, result);
        check_against(truth, position, prover.prove_moves({position}, result.moves, {.nodes = 2'000}));
        count.add(result.proof);
      }
    }
  }
  CHECK(count.wins > 0);
  CHECK(count.draws > 0);
  CHECK(count.losses > 0);
}

TEST_CASE("Neither threads nor a crowded table spoil the prover's proofs", "[prover]") {
  const Variant variant = variant_named(GENERATE(take(test::sanitized ? 1 : 2, values({"english", "russian"}))));
  const Tablebase truth = test::shared_tables(variant, 4);
  const SmallerTables smaller(truth, {.wdl = 2});
  Prover prover(smaller.tablebase(), GENERATE(std::size_t{1} << 12, std::size_t{1} << 22));
  std::mt19937 random(6);
  ProofCount count;
  for (int i = 0; i < (test::sanitized ? 5 : 50); ++i) {
    const Position position = test::scattered(variant, 2, 2, random);
    const ProofResult result = prover.prove(position, {.nodes = 20'000, .threads = 3});
    CHECK(result.nodes <= 20'000);
    check_against(truth, position, result);
    count.add(result.proof);
  }
  CHECK(count.wins + count.draws + count.losses > 0);
}

TEST_CASE("A step is safe unless an enemy beside it has room to jump", "[prover]") {
  const Variant english = variant_named("english");
  const searching::Freedom freedom(english);
  const auto black_steps = [&](const char* fen) { return freedom.of(parse_fen(english, fen), Colour::black); };
  CHECK(freedom.of(english.start(), Colour::black) == 7);
  CHECK(black_steps("B:W18:B10") == 0);
  CHECK(black_steps("B:W18,K9:B10") == 1);  // each stands on the other's landing square
  CHECK(black_steps("B:W18:BK10") == 2);
  CHECK(black_steps("B:W6:BK15") == 4);  // a man does not jump backwards
}

TEST_CASE("Without tables the prover closes a fortress, and finds a long combination", "[prover]") {
  const Variant english = variant_named("english");
  Prover prover(english, 1 << 22);
  // Both kings keep to a double corner, and no line ever ends.
  CHECK(prover.prove(parse_fen(english, "W:WK1:BK32"), {.nodes = 100'000}).proof == Proof::of(Outcome::draw));
  CHECK(prover.prove(english.start(), {.nodes = 1000}).proof == Proof{});
  CHECK(prover.prove(english.start(), {.seconds = 0, .threads = 2}).proof == Proof{});
  CHECK_THROWS_AS(prover.prove(Position{}, {}), IllegalPosition);

  const Variant international = variant_named("international");
  const Position position = parse_fen(international, "W:W25,33,41,42,48,49,50:B12,13,15,21,24,31,38");
  CHECK(Prover(international, 1 << 22).prove(position, {.nodes = 200'000}).proof.at_least == Outcome::win);
}

TEST_CASE("A search for every move tells each one's result, inside the tables and out", "[search]") {
  const Variant english = variant_named("english");
  const Tablebase truth = test::shared_tables(english, 3, true);
  const Position position = parse_fen(english, "W:WK15:BK20");
  std::array searchers{Searcher(english, {1 << 20}), Searcher(truth, {1 << 20})};
  for (Searcher& searcher : searchers) {
    const SearchResult result = searcher.search(position, {.nodes = 400'000, .until_proved = true, .every_move = true});
    REQUIRE(result.moves.size() == 4);
    CHECK(move_text(english, position, result.moves[0].move) == "15-19");
    for (const auto& [move, proof] : result.moves) CHECK(proof == Proof::of(reversed(truth.wdl(play(position, move)))));
  }
}

TEST_CASE("A proof is never wrong in any variant, with tables or without", "[search]") {
  std::mt19937 random(1);
  ProofCount count;
  for (const Variant& variant : test::every_variant()) {
    if (test::sanitized && !variant.name().starts_with("english") && variant.name() != "russian") continue;
    const Tablebase truth = test::shared_tables(variant, 3, variant.board().square_count() <= 32);
    const SmallerTables smaller(truth, {.wdl = 2});
    std::array searchers{Searcher(variant, {1 << 16}), Searcher(smaller.tablebase(), {1 << 16})};
    for (Searcher& searcher : searchers) {
      for (int i = 0; i < (test::sanitized ? 20 : 3); ++i) {
        const Position position = test::scattered(variant, 2, 1, random);
        const SearchResult result = searcher.search(position, {.nodes = 10'000});
        check_against(truth, position, result);
        count.add(result.proof);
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
  const SmallerTables smaller(truth, {.wdl = 3});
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
      count.add(result.proof);
      history.push_back(position);
      position = play(position, moves[random() % moves.size()]);
    }
  }
  CHECK(count.wins + count.losses > 0);
}

TEST_CASE("A search that is cut short keeps the tables' result, and promises no quicker end", "[search]") {
  const Variant english = variant_named("english");
  const Tablebase truth = test::shared_tables(english, 4, true);
  const SmallerTables wdl_only(truth, {.wdl = 3});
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

TEST_CASE("The move of a search keeps a proved bound, and not only a proved result", "[search]") {
  const Variant dameo = variant_named("dameo");
  const Tablebase tables = test::shared_tables(dameo, 2);
  const SmallerTables smaller(tables, {.wdl = 2});
  const Position position = parse_fen(dameo, "W:WKh2,Kg6:BKe7,Ke8");
  const SearchResult result =
      Searcher(smaller.tablebase(), {1 << 22})
          .search(position, {.nodes = 30'000, .until_proved = true, .every_move = GENERATE(false, true)});
  REQUIRE(result.proof == Proof{.at_least = Outcome::draw});
  const std::array played{ProvedMove{*result.move}};
  const ProofResult again = Prover(smaller.tablebase(), 1 << 22).prove_moves({position}, played, {.nodes = 30'000});
  CHECK(again.proof.at_least == Outcome::draw);
}

TEST_CASE("A search and a prover see the tables that a refresh brings", "[search][prover]") {
  const Variant english = variant_named("english");
  const SmallerTables smaller(test::shared_tables(english, 3), {});
  const Position position = parse_fen(english, "W:WK4,K32:BK30");
  Searcher searcher(smaller.tablebase(), {1 << 16});
  Prover prover(smaller.tablebase(), 1 << 16);
  CHECK_FALSE(searcher.search(position, {.nodes = 100}).wdl);
  CHECK_FALSE(prover.prove(position, {.nodes = 100}).proof.outcome());
  smaller.add(test::shared_tables(english, 3), {.wdl = 3});
  smaller.tablebase().refresh();
  CHECK(searcher.search(position, {.nodes = 0}).wdl == Outcome::win);
  CHECK(prover.prove(position, {.nodes = 10}).proof == Proof::of(Outcome::win));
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

// CROWNHEAD_DIR=DIR search_tests "[seven]", where DIR has the English tables up to 7 or 8 pieces.
TEST_CASE("With 6-piece tables no proof is wrong on 10,000 random English positions", "[prover][.long][seven]") {
  prove_at_random(variant_named("english"), 6);
}

// Likewise, with the Russian tables up to 6 or 7 pieces.
TEST_CASE("With 5-piece tables no proof is wrong on 10,000 random Russian positions", "[prover][.long][flying]") {
  prove_at_random(variant_named("russian"), 5);
}

}  // namespace crownhead
