#include "crownhead/search/learning.hpp"

#include "crownhead/search/prover.hpp"
#include "search/game.hpp"
#include "search/learned/evaluation_file.hpp"
#include "tests/search/positions.hpp"
#include "tests/search/smaller_tables.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

using test::SmallerTables;

LearningOptions a_little() { return {.positions = 4'000}; }

TEST_CASE("The quick test for captures agrees with the move generator in every variant", "[search]") {
  std::mt19937 random(1);
  for (const Variant& variant : test::every_variant()) {
    const CaptureTest could_capture(variant);
    int captures = 0;
    for (int nth = 0; nth < 400; ++nth) {
      const Position position = test::scattered(variant, 1 + nth % 5, 1 + nth % 7, random);
      INFO(variant.name() << ' ' << to_fen(variant, position));
      CHECK(could_capture(position) == !legal_captures(variant, position).empty());
      CHECK(could_capture.by(position, opponent(position.to_move)) == can_capture(variant, position.passed()));
      captures += could_capture(position) ? 1 : 0;
    }
    CHECK((captures > 10 && captures < 390));
  }
}

TEST_CASE("What is learned from smaller tables foretells larger ones better than the rules do", "[search][large]") {
  const Variant english = variant_named("english");
  const Tablebase truth = test::shared_tables(english, 4);
  const SmallerTables smaller(truth, {.wdl = 3});
  learn_evaluation(smaller.tablebase(), {.positions = 500'000});
  const searching::Game game(Referee(english), smaller.tablebase());
  REQUIRE(game.tables.learned() != nullptr);

  std::mt19937 random(2);
  const auto quiet_position = [&](Outcome outcome) {
    for (;;) {
      const Position position = test::scattered(english, 2, 2, random);
      if (!can_capture(english, position) && truth.wdl(position) == outcome) return position;
    }
  };
  const auto work_to_win = [&](const Position& position) { return game.tables.learned()->prospects(position).win; };
  // How often a won position looks no better than a drawn one.
  int by_rules = 0;
  int by_score = 0;
  int by_work = 0;
  for (int nth = 0; nth < 2000; ++nth) {
    const Position won = quiet_position(Outcome::win);
    const Position drawn = quiet_position(Outcome::draw);
    by_rules += game.evaluation.guess(won) <= game.evaluation.guess(drawn) ? 1 : 0;
    by_score += game.guess(won) <= game.guess(drawn) ? 1 : 0;
    by_work += work_to_win(won) >= work_to_win(drawn) ? 1 : 0;
  }
  CHECK(10 * by_score < 9 * by_rules);
  CHECK(10 * by_work < 9 * by_rules);
}

TEST_CASE("A half-learned evaluation spoils no proof, in any kind of game", "[prover][large]") {
  const Variant variant = variant_named(
      GENERATE("english", "english-losing", "english-breakthrough", "russian", "frisian", "turkish", "hexdame"));
  const DrawRules rules = official_draw_rules(variant).value_or(DrawRules{});
  const Tablebase truth = test::shared_tables(variant, {.materials = materials_up_to(variant, 3), .draw_rules = rules});
  const SmallerTables smaller(truth, {.wdl = 2});
  learn_evaluation(smaller.tablebase(), a_little());
  Prover prover(smaller.tablebase(), 1 << 20);
  std::mt19937 random(3);
  int proved = 0;
  for (int nth = 0; nth < 30; ++nth) {
    const Position position = test::scattered(variant, 2, 1, random);
    INFO(variant.name() << ' ' << to_fen(variant, position));
    const Proof proof = prover.prove(position, {.nodes = 3'000}).proof;
    CHECK(!excludes(proof, truth.wdl(position)));
    proved += proof != Proof{} ? 1 : 0;
  }
  CHECK(proved > 3);
}

TEST_CASE("An evaluation is the same on any number of threads, and a stop leaves the old one", "[search]") {
  const SmallerTables tables(test::shared_tables(variant_named("english"), 3), {.wdl = 3});
  const auto learned_on = [&](int threads) {
    return test::read_file(learn_evaluation(tables.tablebase(), {.positions = 10'000, .threads = threads}).file);
  };
  const std::string alone = learned_on(1);
  CHECK((learned_on(3) == alone));

  StopSource source;
  const LearningOptions stopped{.stop = source.get_token(), .on_progress = [&](double) { source.request_stop(); }};
  CHECK_THROWS_AS(learn_evaluation(tables.tablebase(), stopped), Cancelled);
  CHECK_THROWS_AS(learn_evaluation(tables.tablebase(), {.positions = 0}), InvalidInput);
  CHECK((test::read_file(searching::evaluation_path(tables.tablebase())) == alone));
}

TEST_CASE("An evaluation serves only while its tables are there, and damage is told", "[search]") {
  const Variant english = variant_named("english");
  const Tablebase all = test::shared_tables(english, 3);
  const SmallerTables tables(all, {.wdl = 2});
  const Tablebase& tablebase = tables.tablebase();
  CHECK(has_more_to_learn(tablebase, a_little()));
  learn_evaluation(tablebase, a_little());
  CHECK(!has_more_to_learn(tablebase, a_little()));
  CHECK(has_more_to_learn(tablebase, {.positions = 5'000}));
  CHECK(has_more_to_learn(tablebase, {.positions = a_little().positions, .focus = english.start()}));
  CHECK(!has_more_to_learn(tablebase, {.positions = 1, .focus = english.start()}));

  tables.add(all, {.wdl = 3});
  CHECK(searching::saved_evaluation(tablebase) != nullptr);
  CHECK(has_more_to_learn(tablebase, a_little()));
  CHECK(!has_more_to_learn(tablebase, {.positions = 1}));
  const std::filesystem::path file = learn_evaluation(tablebase, a_little()).file;

  const std::string whole = test::read_file(file);
  for (const std::size_t place : {std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
    std::string damaged = whole;
    damaged[place] ^= 1;
    test::write_file(file, damaged);
    CHECK_THROWS_AS(Prover(tablebase, 1 << 10), CorruptTable);
  }
  test::write_file(file, whole);
  std::filesystem::remove(table_path(tablebase.folder(), english, {parse_material(english, "KKvK")}));
  CHECK(searching::saved_evaluation(tablebase) == nullptr);
}

}  // namespace
}  // namespace crownhead
