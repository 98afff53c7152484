#include <random>

#include "indexing/table_index.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// Positions of three pieces, most of which have used some of their counts.
std::vector<GameState> random_states(const Tablebase& tables, int each) {
  std::mt19937_64 random(1);
  std::vector<GameState> states;
  for (const Material material : materials_up_to(tables.variant(), 3)) {
    const TableIndex index(tables.variant(), material);
    for (int nth = 0; nth < each; ++nth) {
      const Position position = index.sample(random);
      UsedCounts used{.quiet = static_cast<int>(random() % 12)};
      if (!position.white.kings.empty()) used.runs[0] = {position.white.kings.first(), static_cast<int>(random() % 3)};
      states.push_back(tables.referee().start(position, used));
    }
  }
  return states;
}

/// Short counts and a king limit, so that three pieces on a small board meet every rule.
Tablebase house_tables() {
  Rules small = variant_named("frisian").rules();
  small.board.size = 6;
  const Variant variant("small-with-counts", small);
  return RuledTables(variant, {"official", 12, 2}, materials_up_to(variant, 3)).ruled;
}

Tablebase opened_anew(const Tablebase& tables, const TablebaseOptions& options = {}) {
  return Tablebase(tables.folder(), tables.variant(), options).under(tables.rules());
}

TEST_CASE("Under draw rules, memory alone answers at every count once the tables are preloaded") {
  const Tablebase truth = house_tables();
  const Tablebase tables = opened_anew(truth);
  const std::vector<GameState> states = random_states(truth, 200);
  CHECK_FALSE(tables.cached_wdl(parse_fen(tables.referee(), "W:WK1,K2:BK18")).has_value());
  tables.preload(3);
  const std::uint64_t reads = tables.counters().reads;
  int wrong = 0;
  int changed_by_rules = 0;
  for (const GameState& state : states) {
    wrong += tables.cached_wdl(state) != truth.wdl(state) ? 1 : 0;
    changed_by_rules += truth.wdl(state) != truth.plain().wdl(state) ? 1 : 0;
  }
  CHECK(wrong == 0);
  CHECK(changed_by_rules > 100);
  CHECK(tables.counters().reads == reads);
  CHECK(tables.counters().hits == states.size());
}

TEST_CASE("A batch under draw rules gives what single probes do, and nothing where a table is missing") {
  const Tablebase truth = house_tables();
  std::vector<Position> positions;
  std::vector<std::optional<Outcome>> expected;
  for (const GameState& state : random_states(truth, 100)) {
    positions.push_back(state.position);
    expected.emplace_back(truth.wdl(state.position));
  }
  CHECK(truth.plain().find_each_wdl(positions) != expected);
  positions.push_back(parse_fen(truth.variant(), "W:W16,17,18:B1,2"));
  expected.emplace_back();
  CHECK(opened_anew(truth).find_each_wdl(positions) == expected);
}

TEST_CASE("Plain tables and those under draw rules keep within one cache", "[large]") {
  const Tablebase truth = RuledTables(variant_named("frisian"), "official", 3).ruled;
  const std::vector<GameState> states = random_states(truth, 300);
  const auto bytes_held = [&](const Tablebase& tables) {
    const auto differs = [&](const GameState& state) { return tables.probe(state) != truth.probe(state); };
    CHECK(std::ranges::count_if(states, differs) == 0);
    return tables.plain().counters().bytes_held;
  };
  constexpr std::size_t limit = 1 << 20;
  CHECK(bytes_held(opened_anew(truth)) > 2 * limit);
  CHECK(bytes_held(opened_anew(truth, {.cache_bytes = limit})) <= limit);
}

TEST_CASE("A refused preload names a cache that holds the tables under draw rules too", "[large]") {
  const Tablebase truth = RuledTables(variant_named("international"), "official", 4).ruled;
  std::string refusal;
  try {
    opened_anew(truth, {.cache_bytes = 0}).preload(4);
  } catch (const LimitExceeded& fault) {
    refusal = fault.what();
  }
  REQUIRE_THAT(refusal, ContainsSubstring("takes a cache of"));
  const std::size_t named_size = std::stoull(refusal.substr(refusal.find('(') + 1));
  CHECK_NOTHROW(opened_anew(truth, {.cache_bytes = named_size}).preload(4));
}

TEST_CASE("A table under draw rules that is built later is found after a refresh") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  Request request{.materials = {parse_material(english, "KKvK")}};
  generate(make_plan(folder.path(), english, request));
  request.draw_rules = *official_draw_rules(english);
  const Tablebase tables = Tablebase(folder.path(), english).under(request.draw_rules);
  const GameState late = parse_fen(tables.referee(), "W:WK4,K32:BK30:H70");
  CHECK(tables.bounds(late) == Proof{Outcome::draw, Outcome::win});
  CHECK_THROWS_AS(tables.wdl(late), MissingTable);
  generate(make_plan(folder.path(), english, request));
  tables.plain().refresh();
  CHECK(tables.find_wdl(late) == Outcome::draw);
}

TEST_CASE("Auto means the official rules in Frisian, and elsewhere for a FEN that has used a count") {
  const auto rules_for = [](const char* name, const char* choice, const char* fen) {
    const Variant variant = variant_named(name);
    return RuleChoice(variant, choice).for_fen(variant, fen).name;
  };
  CHECK(rules_for("frisian", "auto", "W:WK42,K47:BK5") == "official");
  CHECK(rules_for("frisian", "none", "W:WK42,K47:BK5") == "none");
  CHECK(rules_for("english", "auto", "W:WK4,K32:BK30") == "none");
  CHECK(rules_for("english", "auto", "W:WK4,K32:BK30:H0:F9") == "none");
  CHECK(rules_for("english", "auto", "W:WK4,K32:BK30:H1") == "official");
  CHECK(rules_for("international", "auto", "W:WK4,K32:BK30:E1") == "official");
  CHECK(rules_for("international", "lidraughts", "W:WK4,K32:BK30") == "lidraughts");
  CHECK(rules_for("english-losing", "auto", "W:WK4,K32:BK30:H1") == "none");
  CHECK_THROWS_WITH(rules_for("english", "fmjd", ""), ContainsSubstring("auto, none, official or lidraughts"));
}

}  // namespace
}  // namespace crownhead::test
