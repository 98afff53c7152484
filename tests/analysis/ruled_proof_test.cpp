#include "analysis/ruled_proof.hpp"

#include <random>

#include "crownhead/generator/generate.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/search/positions.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

TEST_CASE("No proof under draw rules is wrong, however much of the counts is used", "[prove]") {
  const Variant game = variant_named(GENERATE(take(test::sanitized ? 1 : 2, values({"english", "russian"}))));
  const int pieces = test::sanitized ? 3 : 4;
  const test::RuledTables truth(game, "official", pieces);
  const Referee& referee = truth.ruled.referee();
  const test::TempFolder folder;
  generate(make_ruled_plan(folder.path(), game, referee.rules(), {materials_up_to(game, pieces - 1)}));
  const Tablebase plain(folder.path(), game);
  const RuledTablebase smaller(plain, referee.rules());
  OnDemand on_demand(plain, {});
  RuledOnDemand builder(smaller, on_demand);
  Valuer valuer(plain, {.seconds = std::nullopt});

  std::mt19937 random(8);
  int wins_kept = 0;
  int wins_too_late = 0;
  const int enough = test::sanitized ? 1 : 40;
  for (int nth = 0; nth < 20'000 && std::min(wins_kept, wins_too_late) < enough; ++nth) {
    const Position position = test::scattered(game, 2 + nth % (pieces - 2), pieces - 2 - nth % (pieces - 2), random);
    if (truth.plain.wdl(position) == Outcome::draw && nth % 200 != 0) continue;  // slow, and no count matters
    const GameState fresh = referee.start(position);
    for (const int left : {no_count, 9, 4, 1}) {
      GameState state = fresh;
      for (int* const count : {&state.quiet_left, &state.ending_left}) {
        if (*count != no_count) *count = std::min(*count, left);
      }
      CAPTURE(game.name(), to_fen(referee, state));
      const RuledProof found = prove_under_rules(valuer, smaller, builder, state);
      const Outcome outcome = truth.ruled.wdl(state);
      CHECK_FALSE(excludes(found.proof, outcome));
      if (found.move) CHECK(truth.ruled.probe(state, *found.move).wdl >= found.proof.at_least);
      if (found.without_rules.outcome().value_or(Outcome::draw) == Outcome::draw) break;
      wins_kept += found.proof.outcome() ? 1 : 0;
      wins_too_late += outcome == Outcome::draw ? 1 : 0;
    }
  }
  CHECK(wins_kept >= enough);
  CHECK(wins_too_late >= enough);
}

}  // namespace
}  // namespace crownhead
