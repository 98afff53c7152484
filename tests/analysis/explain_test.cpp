#include "crownhead/analysis/explain.hpp"

#include <set>

#include "analysis/explain/explanation_text.hpp"
#include "crownhead/analysis/count_by.hpp"
#include "crownhead/analysis/judge.hpp"
#include "crownhead/notation/square_names.hpp"
#include "indexing/table_index.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

Explanation explained(const std::string& name, const std::string& material, int rules = usual_rule_count) {
  const Variant variant = variant_named(name);
  const Material ending = parse_material(variant, material);
  return explain(shared_tables(variant, ending.piece_count()), ending, rules);
}

std::set<int> numbers_in(const std::string& name, const std::string& where) {
  const Variant variant = variant_named(name);
  std::set<int> numbers;
  for (const Square square : parse_placement(variant, where).squares) numbers.insert(square_number(variant, square));
  return numbers;
}

TEST_CASE("Regions have the squares that players mean") {
  CHECK(numbers_in("english", "double-corners") == std::set{1, 5, 28, 32});
  CHECK(numbers_in("english", "BK:White double corner,1") == std::set{1, 28, 32});
  CHECK(numbers_in("english", "single-corners") == std::set{4, 29});
  CHECK(numbers_in("english", "rank-1") == std::set{29, 30, 31, 32});
  CHECK(numbers_in("english", "centre") == std::set{10, 11, 14, 15, 18, 19, 22, 23});
  CHECK(numbers_in("international", "long-diagonal") == std::set{5, 10, 14, 19, 23, 28, 32, 37, 41, 46});
  CHECK(numbers_in("international", "diagonal-23-28") == numbers_in("international", "long-diagonal"));
  CHECK(numbers_in("russian", "c3-f6") == numbers_in("russian", "long-diagonal"));
  CHECK(numbers_in("italian", "double-corners") == std::set{4, 8, 25, 29});
  CHECK_THROWS_WITH(numbers_in("english", "middle"), ContainsSubstring("long-diagonal"));
  CHECK_THROWS_WITH(numbers_in("english", "rank-9"), ContainsSubstring("1 to 8"));
  CHECK_THROWS_WITH(numbers_in("russian", "a1-a3"), ContainsSubstring("not on one diagonal"));
}

TEST_CASE("Counts by a square or a condition are those of a plain pass") {
  const Variant variant = variant_named("english");
  const Tablebase tables = shared_tables(variant, 3);
  const Material material = parse_material(variant, "KKvM");
  std::map<std::string, OutcomeCounts> by_king;
  std::map<std::string, OutcomeCounts> by_edge;
  TableIndex(variant, material).for_each([&](TableCell, const Position& position) {
    for (const Square king : position.white.kings) ++by_king[square_name(variant, king)].of(tables.wdl(position));
    ++by_edge[square_number(variant, *position.black.men.begin()) <= 4 ? "yes" : "no"].of(tables.wdl(position));
  });
  const auto counted = [&](const char* by) {
    std::map<std::string, OutcomeCounts> groups;
    for (const GroupCounts& group : count_by(tables, material, {}, parse_grouping(variant, by)))
      groups[group.name] = group.counts;
    return groups;
  };
  CHECK(counted("WK") == by_king);
  CHECK(counted("BM:black-back-rank") == by_edge);
  CHECK_THROWS_WITH(counted("luck"), ContainsSubstring("cannot count by"));
}

TEST_CASE("The opposition decides a man against a man") {
  const Explanation two = explained("english", "MvM", 2);
  REQUIRE(two.rules.size() == 2);
  const auto is_opposition = [](const Condition& condition) { return condition.key == "opposition"; };
  CHECK(std::ranges::any_of(two.rules[0].conditions, is_opposition));
  CHECK(std::ranges::any_of(explained("english", "MvM").rules, [&](const EndingRule& rule) {
    return std::ranges::any_of(rule.conditions, is_opposition);
  }));
}

TEST_CASE("The long diagonal decides three kings against one") {
  const Explanation explanation = explained("russian", "KKKvK");
  CHECK(std::ranges::count(explanation.rules.front().conditions, "BK:long-diagonal", &Condition::value) == 1);
  CHECK(explanation.rules.front().wdl == Outcome::draw);
  const auto is_sure_win = [](const EndingRule& rule) { return rule.wdl == Outcome::win && rule.exceptions() == 0; };
  CHECK(std::ranges::any_of(explanation.rules, is_sure_win));
}

TEST_CASE("Every count of an explanation is confirmed as a claim, and no other would be", "[large]") {
  const auto [name, ending] = GENERATE(table<const char*, const char*>({{"english", "KMvKM"},
                                                                        {"russian", "KKKvK"},
                                                                        {"international", "MMvM"},
                                                                        {"turkish", "MMvM"},
                                                                        {"italian", "KMvK"},
                                                                        {"frisian", "KKvK"},
                                                                        {"english-losing", "KMvM"}}));
  const Variant variant = variant_named(name);
  const Material material = parse_material(variant, ending);
  const Tablebase tables = shared_tables(variant, {.materials = materials_up_to(variant, material.piece_count()),
                                                   .draw_rules = RuleChoice(variant, "auto").for_positions()});
  const Explanation explanation = explain(tables, material);
  Oracles oracles(Library(tables.folder()), {}, "auto");
  int counted = 0;
  for (Claim& claim :
       parse_claims(explanation_claims(tables.referee(), explanation), variant_named("english"), "rules.toml")) {
    INFO(name << ' ' << claim.name);
    CHECK(judge_claim(oracles, claim).verdict == ClaimVerdict::confirmed);
    auto* const set = std::get_if<SetClaim>(&claim.about);
    if (set == nullptr || !set->draws) continue;
    ++counted;
    set->draws = *set->draws + 1;
    CHECK(judge_claim(oracles, claim).verdict == ClaimVerdict::refuted);
  }
  CHECK(counted == std::ssize(explanation.rules));
}

}  // namespace
}  // namespace crownhead::test
