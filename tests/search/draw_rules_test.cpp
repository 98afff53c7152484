#include <array>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/search/search.hpp"
#include "tests/search/positions.hpp"
#include "tests/search/smaller_tables.hpp"
#include "tests/support/tables.hpp"

// What the search and the prover call certain under draw rules is held against tables that they have not seen.

namespace crownhead {
namespace {

Referee official(const std::string& name) {
  const Variant variant = variant_named(name);
  return Referee(variant, *official_draw_rules(variant));
}

/// A game on 6 x 6, with rules so strict that they matter everywhere.
Referee strict(const std::string& name, const DrawRules& draw_rules) {
  Rules rules = variant_named(name).rules();
  rules.board.size = 6;
  return Referee(Variant("small-" + name + '-' + draw_rules.name, rules, {.setup_depth = 2}), draw_rules);
}

Tablebase all_tables(const Referee& referee, int pieces) {
  const std::vector<Material> materials = materials_up_to(referee.variant(), pieces);
  return test::shared_tables(referee.variant(),
                             {.materials = materials, .dtw = true, .dtc = true, .draw_rules = referee.rules()});
}

GameState with_at_most(GameState state, int plies_left) {
  for (int* const count : {&state.quiet_left, &state.ending_left}) {
    if (*count != no_count) *count = std::min(*count, plies_left);
  }
  return state;
}

/// Two pieces against one, with any part of the counts and of a king's run used.
GameState random_state(const Referee& referee, std::mt19937& random) {
  const Position position = test::scattered(referee.variant(), 2, 1, random);
  UsedCounts used;
  if (!position.white.kings.empty()) {
    used.runs[0] = {position.white.kings.first(), static_cast<int>(random() % (referee.rules().king_limit + 1))};
  }
  return with_at_most(referee.start(position, used), static_cast<int>(random() % 16));
}

void check_moves(const Tablebase& truth, const GameState& state, std::span<const ProvedMove> moves) {
  for (const auto& [move, proof] : moves) CHECK_FALSE(excludes(proof, truth.probe(state, move).wdl));
}

void check_proof(const Tablebase& truth, const GameState& state, const ProofResult& result) {
  CHECK_FALSE(excludes(result.proof, truth.wdl(state)));
  CHECK_FALSE(excludes(result.without_rules, truth.plain().wdl(state.position)));
  REQUIRE(result.moves.size() == truth.referee().moves(state).size());
  if (!result.moves.empty()) CHECK(result.moves[0].proof.at_least == result.proof.at_least);
  check_moves(truth, state, result.moves);
}

void check_search(const Tablebase& truth, GameState state, const SearchResult& result) {
  const Referee& referee = truth.referee();
  const Value value = truth.probe(state);
  CHECK_FALSE(excludes(result.proof, value.wdl));
  CHECK(result.wdl == result.proof.outcome());
  REQUIRE(result.move.has_value() == !referee.moves(state).empty());
  if (result.move) CHECK(truth.probe(state, *result.move).wdl >= result.proof.at_least);
  if (result.ends_within && value.dtw) CHECK(result.ends_within >= value.dtw);
  if (result.wdl_without_rules) CHECK(result.wdl_without_rules == value.wdl_without_rules);
  if (result.plies_to_spare) CHECK(result.plies_to_spare == value.plies_to_spare);
  CHECK(result.rule.has_value() == (result.wdl && result.wdl_without_rules && result.wdl != result.wdl_without_rules));
  check_moves(truth, state, result.moves);
  for (const Move& move : result.line) {
    REQUIRE(std::ranges::count(referee.moves(state), move) == 1);
    state = referee.after(state, move);
  }
}

}  // namespace

TEST_CASE("Under draw rules nothing that is proved is wrong, whichever tables there are", "[search][prover]") {
  const std::array games{strict("frisian", {.name = "limit", .king_limit = 1}),
                         strict("russian", {.name = "count", .quiet = 4}),
                         strict("frisian", {.name = "both", .quiet = 6, .king_limit = 2}),
                         official("english"),
                         official("russian"),
                         official("frisian")};
  const Referee& referee = games.at(GENERATE(range(0, test::sanitized ? 2 : 6)));
  const Tablebase truth = all_tables(referee, 3);
  std::mt19937 random(1);
  constexpr std::array<test::Reach, 7> reaches{{{}, {2}, {3}, {3, 3}, {2, 0, 2, 2}, {3, 0, 3}, {3, 3, 3, 3}}};
  for (const test::Reach reach : reaches) {
    const test::SmallerTables smaller(truth, reach);
    Prover prover(smaller.tablebase(), 1 << 18);
    Searcher searcher(smaller.tablebase(), {1 << 16});
    std::array<int, 2> decided{};
    const int rounds = test::sanitized ? 12 : 100;
    for (int round = 0; round < rounds; ++round) {
      const GameState state = random_state(referee, random);
      CAPTURE(referee.variant().name(), reach.wdl, reach.distances, reach.ruled_wdl, to_fen(referee, state));
      const ProofResult proved = prover.prove(state, {.nodes = 3000, .threads = round % 10 == 0 ? 2 : 1});
      check_proof(truth, state, proved);
      if (!proved.moves.empty()) check_proof(truth, state, prover.prove_moves(state, proved.moves, {.nodes = 1000}));
      CHECK_FALSE(excludes(prover.recalled(state), truth.wdl(state)));
      const SearchResult found =
          searcher.search(state, {.nodes = 3000, .until_proved = round % 3 != 0, .every_move = round % 3 == 1});
      check_search(truth, state, found);
      if (reach.ruled_dtc == 3) CHECK((proved.proof.outcome() && found.wdl));
      decided[0] += proved.proof.outcome().value_or(Outcome::draw) != Outcome::draw ? 1 : 0;
      decided[1] += found.wdl.value_or(Outcome::draw) != Outcome::draw ? 1 : 0;
    }
    CAPTURE(referee.variant().name(), reach.wdl);
    CHECK(std::ranges::min(decided) >= rounds / 20);
  }
}

TEST_CASE("A proved win comes in time, however much of the counts is used, and can be followed", "[prover]") {
  const Referee referee = official(GENERATE(take(test::sanitized ? 1 : 2, values({"english", "russian"}))));
  const int pieces = test::sanitized ? 3 : 4;
  const Tablebase truth = all_tables(referee, pieces);
  const test::SmallerTables smaller(truth, {pieces - 1, 0, pieces - 1, pieces - 1});

  std::mt19937 random(8);
  int wins_kept = 0;
  int wins_too_late = 0;
  const int enough = test::sanitized ? 1 : 40;
  for (int nth = 0; nth < 20'000 && std::min(wins_kept, wins_too_late) < enough; ++nth) {
    const int white_pieces = 2 + nth % (pieces - 2);
    const Position position = test::scattered(referee.variant(), white_pieces, pieces - white_pieces, random);
    if (truth.plain().wdl(position) == Outcome::draw) continue;
    Prover prover(smaller.tablebase(), 1 << 22);
    for (const int left : {no_count, 9, 4, 1}) {
      GameState state = with_at_most(referee.start(position), left);
      CAPTURE(referee.variant().name(), to_fen(referee, state));
      const ProofResult found = prover.prove(state, {.nodes = 30'000});
      check_proof(truth, state, found);
      if (!found.proof.outcome()) continue;
      wins_too_late += found.proof.at_least == Outcome::draw ? 1 : 0;
      if (found.proof.at_least == Outcome::draw) continue;
      ++wins_kept;
      // The winner plays what the prover recalls, and the loser anything.
      for (Outcome outcome = found.proof.at_least; state.position.piece_count() == pieces;
           outcome = reversed(outcome)) {
        MoveList moves = referee.moves(state);
        if (moves.empty()) break;
        moves.erase_if([&](const Move& move) {
          return reversed(prover.recalled(referee.after(state, move))).outcome() != outcome;
        });
        if (moves.empty() && can_capture(referee.variant(), state.position)) break;  // the tables see through captures
        REQUIRE(!moves.empty());
        state = referee.after(state, moves[random() % moves.size()]);
        REQUIRE(truth.wdl(state) == reversed(outcome));
      }
    }
  }
  CHECK(wins_kept >= enough);
  CHECK(wins_too_late >= enough);
}

TEST_CASE("What a search has proved at some counts misleads it at no others", "[search]") {
  const Referee referee = official("english");
  const Tablebase truth = all_tables(referee, 3);
  std::mt19937 random(9);
  int ends_in_sight = 0;
  for (int round = 0; round < (test::sanitized ? 10 : 100); ++round) {
    const GameState fresh = referee.start(test::scattered(referee.variant(), 2, 1, random));
    Searcher searcher(referee, {1 << 18});
    for (const int left : {3, 20, 9, 6, 4, 2, 5, 12}) {
      const GameState state = with_at_most(fresh, left);
      CAPTURE(to_fen(referee, state));
      const SearchResult result = searcher.search(state, {.nodes = 2000});
      check_search(truth, state, result);
      ends_in_sight += result.ends_within ? 1 : 0;
    }
  }
  CHECK(ends_in_sight > 0);
}

TEST_CASE("A Russian combination of six pieces is proved to win in time, with tables of four",
          "[search][prover][large]") {
  const Referee referee = official("russian");
  const Tablebase tables = all_tables(referee, 4);
  const GameState state = parse_fen(referee, "B:Wd2,f4,g5:Ba3,d4,h6");
  const ProofResult proved = Prover(tables, 1 << 20).prove(state, {.nodes = 1000});
  CHECK(proved.proof == Proof::of(Outcome::win));
  CHECK(proved.without_rules == Proof::of(Outcome::win));
  const SearchResult found = Searcher(tables, {1 << 20}).search(state, {.nodes = 1000, .until_proved = true});
  CHECK(found.wdl == Outcome::win);
  CHECK(found.wdl_without_rules == Outcome::win);
}

TEST_CASE("Frisian: two kings that need more than seven moves against one never win", "[search][prover]") {
  const Referee referee = official("frisian");
  const GameState state = parse_fen(referee, "W:WK42,K47:BK5");
  const Tablebase truth = all_tables(referee, 3);
  for (const test::Reach reach : {test::Reach{}, {3}, {3, 3}, {3, 3, 3, 3}}) {
    const test::SmallerTables smaller(truth, reach);
    CHECK(Prover(smaller.tablebase(), 1 << 22).prove(state, {.nodes = 30'000}).proof.at_least != Outcome::win);
    const SearchResult found =
        Searcher(smaller.tablebase(), {1 << 20}).search(state, {.nodes = 30'000, .until_proved = true});
    CHECK(found.proof.at_least != Outcome::win);
    if (reach.wdl > 0) CHECK(found.wdl_without_rules == Outcome::win);
    if (reach.ruled_wdl > 0) CHECK((found.wdl == Outcome::draw && found.rule == DrawRule::ending_count));
  }
}

TEST_CASE("A search tells the plies to spare, and has no move once a count has ended the game", "[search]") {
  const Referee referee = official("english");
  Searcher searcher(all_tables(referee, 3), {1 << 16});
  const auto searched = [&](const char* fen) { return searcher.search(parse_fen(referee, fen), {}); };
  const SearchResult in_time = searched("W:WK4,K32:BK30:H69");
  CHECK(in_time.wdl == Outcome::win);
  CHECK(in_time.plies_to_spare == Plies{0});
  CHECK(in_time.nodes == 0);
  const SearchResult too_late = searched("W:WK4,K32:BK30:H70");
  CHECK(too_late.wdl == Outcome::draw);
  CHECK(too_late.wdl_without_rules == Outcome::win);
  CHECK(too_late.rule == DrawRule::quiet_count);
  const SearchResult ended = searched("W:WK4,K32:BK30:H80");
  CHECK_FALSE(ended.move);
  CHECK(ended.wdl == Outcome::draw);
  CHECK(ended.rule == DrawRule::quiet_count);
  CHECK(Prover(referee, 1 << 16).prove(parse_fen(referee, "W:WK4,K32:BK30:H79"), {}).proof == Proof::of(Outcome::draw));
}

TEST_CASE("A win that only a plain wdl table tells is played for, but is proved to be no more than a draw",
          "[search]") {
  const Referee referee = official("english");
  const test::SmallerTables plain(all_tables(referee, 3), {3});
  const GameState state = parse_fen(referee, "W:WK4,K32:BK30");
  const SearchResult found = Searcher(plain.tablebase(), {1 << 16}).search(state, {.depth = 2, .nodes = 200});
  CHECK(found.proof == Proof{.at_least = Outcome::draw});
  CHECK(found.score == max_guess_score);
  CHECK(found.wdl_without_rules == Outcome::win);
}

TEST_CASE("Without tables under the rules, the plain distances lead to a win", "[search][large]") {
  const Referee referee = official(GENERATE("english", "russian"));
  constexpr int pieces = 4;
  const Tablebase truth = all_tables(referee, pieces);
  const test::SmallerTables plain(truth, {pieces, pieces});
  Searcher searcher(plain.tablebase(), {1 << 20});
  std::mt19937 random(3);
  for (int games = 0; games < 4;) {
    const int white_pieces = 2 + static_cast<int>(random() % (pieces - 2));
    GameState state = referee.start(test::scattered(referee.variant(), white_pieces, pieces - white_pieces, random));
    const Value value = truth.probe(state);
    if (value.wdl != Outcome::win || value.dtw_without_rules < Plies{15}) continue;
    ++games;
    CAPTURE(referee.variant().name(), to_fen(referee, state));
    const Colour winner = state.position.to_move;
    for (std::vector<Position> history; !referee.moves(state).empty();) {
      REQUIRE(history.size() < 300);
      const Move move = state.position.to_move == winner ? *searcher.search(state, {.nodes = 20'000}, history).move
                                                         : rated_moves(truth, state).front().move;
      history.push_back(state.position);
      state = referee.after(state, move);
    }
    CHECK(referee.final_outcome(state) == Outcome::loss);
    CHECK(state.position.to_move != winner);
  }
}

}  // namespace crownhead
