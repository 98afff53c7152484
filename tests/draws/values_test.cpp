#include <fmt/format.h>

#include <random>

#include "crownhead/notation/rule_file.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "crownhead/verify/verifier.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/support/ruled_reference.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// The values that the needs stand for, as the reference solver holds them.
RuledReferenceSolver::ByQuiet by_quiet(const GameState& state, Outcome outcome, const std::vector<Need>& needs) {
  using Bits = SquareSet::Bits;
  const Bits all = state.quiet_left == no_count ? 1 : (Bits{2} << state.quiet_left) - 1;
  Bits decided = 0;
  for (const Need need : needs) {
    if (need.ending <= state.ending_left)
      decided |= state.quiet_left == no_count ? all : all >> need.quiet << need.quiet;
  }
  return {outcome == Outcome::win ? decided : 0, outcome == Outcome::loss ? decided : 0};
}

/// Every run and count of every position through its needs, and one count of each through a probe.
void expect_reference_values(const Variant& variant, const DrawRules& rules, int pieces) {
  const std::vector<Material> materials = materials_up_to(variant, pieces);
  const RuledTables tables(variant, rules, materials);
  const RuledReferenceSolver reference(tables.ruled.referee(), pieces);
  std::minstd_rand random(1);
  std::string wrong;
  for (const Material material : materials) {
    OutcomeCounts counts;
    TableIndex(variant, material).for_each([&](TableCell, const Position& white_to_move) {
      const Position position = random() % 2 == 0 ? white_to_move : turned(variant.board(), white_to_move);
      ++counts.of(reference.wdl(tables.ruled.referee().start(position)));
      const bool stored = !variant.rules().compulsory_capture || !can_capture(variant, position);
      for (const GameState& fresh : reference.with_every_run(position)) {
        GameState state = fresh;
        const std::vector<Need> needs = stored ? tables.ruled.needs(fresh) : std::vector<Need>{};
        const Outcome outcome = reference.wdl(fresh);
        for (; stored && state.ending_left >= 0;
             state.ending_left -= fresh.ending_left == no_count ? no_count + 1 : 1) {
          if (by_quiet(state, outcome, needs) != reference.values(state)) wrong = to_fen(tables.ruled.referee(), state);
        }
        state = fresh;
        for (int* const left : {&state.quiet_left, &state.ending_left}) {
          if (*left != no_count && random() % 4 != 0) *left = static_cast<int>(random() % (*left + 1));
        }
        if (tables.ruled.wdl(state) != reference.wdl(state)) wrong = to_fen(tables.ruled.referee(), state);
      }
    });
    INFO(variant.name() << ' ' << rules.name << ' ' << name_of(material));
    INFO(wrong);
    REQUIRE(wrong.empty());
    const TableSummary summary = tables.ruled.summary({material});
    REQUIRE(counts == OutcomeCounts{summary.wins, summary.draws, summary.losses});
  }
}

void expect_reference_values(const std::string& name, const std::string& set, int pieces) {
  const Variant variant = variant_named(name);
  expect_reference_values(variant, *load_draw_rules(variant, set), pieces);
}

TEST_CASE("Under draw rules the reference solver agrees on every position and count", "[large]") {
  for (const std::string name : {"english", "russian", "pool"}) expect_reference_values(name, "official", 3);
  for (const std::string name : {"frisian", "international", "turkish"}) expect_reference_values(name, "official", 2);
}

TEST_CASE("It agrees to three pieces in every variant that has draw rules", "[.long]") {
  for (const std::string& name : variant_names()) {
    for (const std::string set : {"official", "lidraughts"}) {
      const std::optional<DrawRules> rules = built_in_draw_rules(variant_named(name), set);
      if (rules && rules->name == set) expect_reference_values(name, set, 3);
    }
  }
}

/// Small boards and short counts, so that four pieces meet every rule.
const std::vector<std::string> house_rules{
    R"(base = "russian"
size = SIZE
[draw_rules]
quiet = 5
[[draw_rules.ending]]
materials = ["KKKvK", "KKMvK", "KMMvK"]
plies = 11
group = 1
cap = 4
cap_while = "weak-holds-diagonal"
[[draw_rules.ending]]
materials = ["KKvK", "KMvK", "KvK"]
plies = 7
group = 1
[[draw_rules.ending]]
materials = ["KMvKM", "KKvKK", "KKvKM"]
plies = 9)",
    R"(base = "frisian"
size = SIZE
[draw_rules]
king_limit = 2
[[draw_rules.ending]]
materials = ["KKKvK"]
plies = 8
cap = 3
cap_while = "strong-on-diagonal")",
    R"(base = "english"
size = SIZE
compulsory_capture = false
[draw_rules]
quiet = 7
king_limit = 1)",
    R"(base = "turkish-losing"
size = 4
[draw_rules]
quiet = 3)",
    R"(base = "turkish-breakthrough"
size = 4
[draw_rules]
quiet = 2
[[draw_rules.ending]]
materials = ["MMvM"]
plies = 3)"};

void expect_house_values(int size, int pieces) {
  const TempFolder folder;
  for (std::size_t nth = 0; nth < house_rules.size(); ++nth) {
    std::string text = house_rules[nth];
    const std::size_t mark = text.find("SIZE");
    if (mark != std::string::npos) text.replace(mark, 4, std::to_string(size));
    const std::filesystem::path path = folder.path() / fmt::format("house{}-{}.toml", nth, size);
    write_file(path, text);
    const Variant variant = load_variant(path.string());
    const DrawRules rules = *official_draw_rules(variant);
    expect_reference_values(variant, rules, mark == std::string::npos ? std::min(pieces - 1, 3) : pieces);

    const std::vector<Material> materials = materials_up_to(variant, pieces - 1);
    for (const MaterialReport& report :
         verify_tables(RuledTables(variant, rules, materials).ruled, materials, {.level = VerifyLevel::deep})) {
      INFO(text << '\n' << (report.ok() ? "" : report.faults.front().message));
      CHECK(report.ok());
      CHECK(report.positions == position_count(variant, report.material));
    }
  }
}

TEST_CASE("It agrees under house rules with short counts, and the proof holds") {
  expect_house_values(4, sanitized ? 3 : 4);
  if (!sanitized) expect_house_values(6, 3);
}

TEST_CASE("It agrees under those house rules with four pieces on a larger board", "[.long]") {
  expect_house_values(6, 4);
}

TEST_CASE("The independent solver's values and counts under draw rules hold", "[large]") {
  std::map<std::string, std::unique_ptr<RuledTables>> all;
  const auto tables_of = [&](const Row& row) -> const RuledTables& {
    std::unique_ptr<RuledTables>& tables = all[row.at("variant") + row.at("rules")];
    const int pieces = row.at("variant") == "frisian" ? 3 : 4;
    if (!tables) tables = std::make_unique<RuledTables>(variant_named(row.at("variant")), row.at("rules"), pieces);
    return *tables;
  };
  for (const Row& row : data_rows("clocked-values.tsv")) {
    const RuledTables& tables = tables_of(row);
    INFO(row.at("variant") << ' ' << row.at("rules") << ' ' << row.at("fen"));
    CHECK(name_of(tables.ruled.wdl(tables.state(row.at("fen")))) == row.at("wdl"));
  }
  for (const Row& row : data_rows("clocked-counts.tsv")) {
    const RuledTables& tables = tables_of(row);
    const Material material = parse_material(tables.plain.variant(), row.at("material"));
    const TableSummary summary = tables.ruled.summary({material});
    INFO(row.at("variant") << ' ' << row.at("rules") << ' ' << row.at("material"));
    CHECK(summary.wins == std::stoull(row.at("wins")));
    CHECK(summary.draws == std::stoull(row.at("draws")));
    CHECK(summary.losses == std::stoull(row.at("losses")));
    std::uint64_t differing = summary.draws - tables.plain.summary({material}).draws;
    if (row.at("variant") == "frisian") {
      differing = 0;
      TableIndex(tables.plain.variant(), material).for_each([&](TableCell, const Position& position) {
        differing += tables.ruled.wdl(tables.ruled.referee().start(position)) != tables.plain.wdl(position) ? 1 : 0;
      });
    }
    CHECK(differing == std::stoull(row.at("differing")));
  }
}

}  // namespace
}  // namespace crownhead::test
