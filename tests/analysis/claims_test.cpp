#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/claims/claim_page.hpp"
#include "crownhead/analysis/find.hpp"
#include "indexing/table_index.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

Judgement judge_toml(const std::string& keys, const Budget& budget = {}) {
  static const test::TempFolder folder;
  Oracles oracles(Library(folder.path()), budget);
  return judge_claim(oracles, parse_claims("[[claim]]\nname = 'x'\n" + keys, variant_named("english"), "x.toml").at(0));
}

TEST_CASE("Filters count what Trice counted, and what the moves say", "[find]") {
  const Variant game = variant_named("english");
  const Tablebase tablebase = test::shared_tables(game, 3, true);
  const Material kings = parse_material(game, "KvK");
  CHECK(count_positions(tablebase, kings, {}) == OutcomeCounts{230, 654, 108});
  CHECK(count_positions(tablebase, kings, {.no_captures = true}) == OutcomeCounts{140, 650, 108});
  CHECK(count_positions(tablebase, kings, {.min_plies = Plies{11}}).total() == 34);  // he printed 32
  CHECK(count_positions(tablebase, kings, {.opposition = true}).total() == 2 * 16 * 16);
  const Filter corner{
      .to_move = Colour::black, .on = {parse_placement(game, "B:1,5")}, .off = {parse_placement(game, "WK:1-8")}};
  CHECK(count_positions(tablebase, kings, corner).total() == 2 * 24);

  const Material material = parse_material(game, "KMvK");
  std::uint64_t only_moves = 0;
  std::uint64_t zugzwangs = 0;
  TableIndex(game, material).for_each([&](TableCell, const Position& position) {
    only_moves += std::ranges::count(rated_moves(tablebase, position), true, &RatedMove::only_move);
    zugzwangs += static_cast<int>(tablebase.wdl(position)) + static_cast<int>(tablebase.wdl(position.passed())) < 0;
  });
  CHECK(count_positions(tablebase, material, {.only_move = true}).total() == only_moves);
  CHECK(count_positions(tablebase, material, {.zugzwang = true}).total() == zugzwangs);
}

TEST_CASE("Sorting gives the same list whatever the buffer and the threads", "[find]") {
  const Tablebase tablebase = test::shared_tables(variant_named("english"), 3, true);
  const auto list = [&](const FindOptions& options) {
    std::vector<std::pair<int, Position>> found;
    const auto keep = [&](const Position& position, const Value& value) {
      found.emplace_back(value.dtw ? value.dtw->count : -1, position);
      return true;
    };
    find_positions(tablebase, parse_material(tablebase.variant(), "KvK"), {}, keep, options);
    return found;
  };
  const auto all = list({.order = FindOrder::longest_first});
  CHECK(std::set(all.begin(), all.end()).size() == 992);
  CHECK(std::ranges::is_sorted(all, std::greater{}, &std::pair<int, Position>::first));
  CHECK((list({.order = FindOrder::longest_first, .threads = 1, .sort_buffer = 70}) == all));
  CHECK((list({.order = FindOrder::longest_first, .limit = 40}) == decltype(all)(all.begin(), all.begin() + 40)));
}

TEST_CASE("find builds what it needs and refuses what makes no sense", "[find]") {
  CHECK(test::run_crownhead({"find", "KKvK", "--wdl", "draw", "--no-captures", "--json"}).lines().size() == 10);
  CHECK(test::run_crownhead({"find", "KvK", "--no-generate"}).status == 3);
  CHECK(test::run_crownhead({"find", "KvK", "--wdl", "tie"}).status == 2);
  CHECK(test::run_crownhead({"find", "KvK", "--on", "W:33"}).status == 1);
  CHECK(test::run_crownhead({"find", "KKvK", "--opposition"}).status == 1);
}

TEST_CASE("A false claim of each kind is refuted", "[claims]") {
  const auto [keys, reason] = GENERATE(table<std::string, std::string>({
      {"fen = 'W:WK4,K8:BK7'\nwdl = 'win'", "is a draw, not a win"},
      {"fen = 'W:WK29:BK4'\ndtw = 9", "dtw is 11"},
      {"fen = 'W:WK4,K8:BK7'\nmove = '8-3'\nwdl = 'win'", "8-3 gives a"},
      {"fen = 'W:WK14,K15:BK32'\nmove = '15-19'\nonly_move = true", "not the only move"},
      {"fen = 'W:WK23:BK14'\nline = '1. 23-18'\nwdl = 'draw'", "at ply 1, 23-18 turns a draw into a loss"},
      {"line = '11-15 11-15'", "at ply 2"},
      {"legal_moves = '11-15'", "the legal moves are"},
      {"material = 'KKvK'\nwdl = 'win'\nwhere = { no_captures = true }", "false in 10 of 12,200"},
      {"material = 'KvK'\nwdl = ['win', 'draw', 'loss']\nexcept = 'W:WK29:BK4'", "is no exception"},
      {"material = 'KvK'\nwdl = 'draw'\nat_least_percent = 70", "654 of 992"},
      {"material = 'KvK'\nlongest = 12", "longest dtw is 11"},
      {"material = 'KvK'\nwdl = 'win'\nwhere = { on = 'M:1' }", "no position passes"},
      {"pieces = 1\nplacements = 121", "120 placements"},
  }));
  const Judgement judgement = judge_toml(keys);
  CHECK(judgement.verdict == ClaimVerdict::refuted);
  CHECK_THAT(judgement.reason, ContainsSubstring(reason));
}

TEST_CASE("A verdict comes with the refuting move, or with the tables that it needs", "[claims]") {
  CHECK(judge_toml("fen = 'W:WK23:BK14'\nmove = '23-18'\nwdl = 'draw'").counterexamples.at(0).refutation ==
        std::vector<std::string>{"23-18", "14x23"});
  const Judgement unbuilt = judge_toml("fen = 'W:W21-23:B1,2'\ndtw = 99", {.max_cpu_seconds = 0});
  CHECK(unbuilt.verdict == ClaimVerdict::unknown);
  CHECK_THAT(unbuilt.command, ContainsSubstring("generate MMMvMM --dtw"));
}

TEST_CASE("A number stands for every mix of kings and men, and either side may move", "[claims]") {
  const Variant game = variant_named("english");
  const Tablebase tablebase = test::shared_tables(game, 3);
  std::uint64_t positions = 0;
  std::uint64_t not_won = 0;
  for (const char* const name : {"KKvK", "KMvK", "MMvK", "KKvM", "KMvM", "MMvM"}) {
    const Material material = parse_material(game, name);
    const TableSummary first = tablebase.summary({material});
    const TableSummary second = tablebase.summary({material.swapped()});
    positions += 2 * position_count(game, material);
    not_won += first.draws + first.losses + second.draws + second.wins;
  }
  // A share is read from the tables' headers, and a claim about each position is scanned.
  for (const std::string share : {"", "\nat_least_percent = 100"}) {
    const Judgement judgement = judge_toml("material = '2v1'\nto_move = 'either'\nwdl = 'win'" + share);
    CHECK(judgement.positions == positions);
    CHECK(judgement.against == not_won);
  }
  const std::string either = "material = 'KKvK'\nto_move = 'either'\nwdl = ['win', 'draw']\nexcept = ";
  CHECK_THAT(judge_toml(either + "'B:WK14,K15:BK1'").reason, ContainsSubstring("is no exception"));
  CHECK_THAT(judge_toml(either + "'B:WK1:BK14,K15'").reason, ContainsSubstring("is not in the set"));
  CHECK(judge_toml("material = 'Kv1'\nplacements = 1860").verdict == ClaimVerdict::confirmed);  // 32 * 31 + 28 * 31
  for (const std::string wrong : {"0v1", "2v", "2Kv1", "99999999999v1", "9v9", "32"}) {
    CHECK_THROWS_AS(judge_toml("wdl = 'win'\nmaterial = '" + wrong + "'"), InvalidInput);
  }
}

TEST_CASE("A claim for a list of variants is judged in each", "[claims]") {
  const auto read = [](const std::string& variants) {
    return parse_claims(
        "[[claim]]\nname = 'x'\nmaterial = 'KKvK'\nwdl = 'win'\nat_least_percent = 80\nvariant = " + variants,
        variant_named("english"), "x.toml");
  };
  const std::vector<Claim> claims = read("['english', 'russian']");
  REQUIRE(claims.size() == 2);
  CHECK(claims[1].name == "x (russian)");
  const test::TempFolder folder;
  Oracles oracles(Library(folder.path()), {});
  CHECK(judge_claim(oracles, claims[0]).verdict == ClaimVerdict::confirmed);
  CHECK(judge_claim(oracles, claims[1]).verdict == ClaimVerdict::refuted);
  CHECK_THROWS_WITH(read("[]"), ContainsSubstring("line 6: the list of variants is empty"));
  CHECK_THROWS_WITH(read("['pool', 'pool']"), ContainsSubstring("pool is listed twice"));
}

TEST_CASE("Counterexamples differ in their pieces' squares, their material or the side to move", "[claims]") {
  const auto examples = [](const std::string& keys) {
    std::vector<Position> positions;
    for (const Counterexample& example : judge_toml("wdl = 'win'\n" + keys).counterexamples) {
      positions.push_back(example.position);
    }
    REQUIRE(positions.size() == 3);
    return positions;
  };
  const std::vector<Position> men = examples("material = 'MMvMM'");
  for (std::size_t nth = 0; nth < 3; ++nth) {
    const Position& next = men[(nth + 1) % 3];
    CHECK((men[nth].white.men & next.white.men).size() + (men[nth].black.men & next.black.men).size() <= 1);
  }
  std::set<Material> materials;
  for (const Position& position : examples("material = '2v1'")) materials.insert(Material::of(position));
  CHECK(materials.size() == 3);
  CHECK(std::ranges::count(examples("material = 'KKvK'\nto_move = 'either'"), Colour::black, &Position::to_move) > 0);
}

TEST_CASE("A slip in a claim file is refused with its line", "[claims]") {
  CHECK_THROWS_WITH(judge_toml("fen = 'W:WK1:BK9'\nwld = 'win'"), ContainsSubstring("x.toml, line 4"));
  CHECK_THROWS_WITH(judge_toml("fen = 'W:WK1:BK99'"), ContainsSubstring("x.toml, line 3"));
  CHECK_THROWS_WITH(judge_toml("variant = 'absent.toml'"), ContainsSubstring("x.toml, line 3: absent.toml"));
  CHECK_THROWS_WITH(judge_toml("fen = 'W:WK1:BK9'"), ContainsSubstring("claims nothing"));
  CHECK_THROWS_AS(judge_toml("fen = "), InvalidInput);
  const std::string claim = "[[claim]]\nname = 'x'\nfen = 'W:WK4,K8:BK7'\nwdl = ";
  CHECK(test::run_crownhead({"claims", "/dev/stdin"}, claim + "'draw'").status == 0);
  CHECK(test::run_crownhead({"claims", "/dev/stdin"}, claim + "'win'").status == 1);
}

TEST_CASE("Every classic of the test data is bundled", "[claims]") {
  const std::vector<Classic> classics = classic_positions();
  for (const test::Row& row : test::data_rows("classics.tsv")) {
    const Variant variant = variant_named(row.at("variant"));
    const auto classic = std::ranges::find(classics, to_fen(variant, parse_fen(variant, row.at("fen"))), &Classic::fen);
    REQUIRE(classic != classics.end());
    CHECK(name_of(classic->wdl) == row.at("wdl"));
  }
}

/// The rows of the tables in docs/classics.md, by their first cell.
std::map<std::string, std::string> rows_of_classics() {
  std::map<std::string, std::string> rows;
  for (const std::string& line : test::split(test::read_file(test::source_folder() / "docs/classics.md"), '\n')) {
    if (line.starts_with("| ") && !line.ends_with("| Verdict |")) rows[line.substr(2, line.find(" |") - 2)] = line;
  }
  return rows;
}

void check_row(const std::string& row, Oracles& oracles, const Claim& claim, const Judgement& judgement) {
  INFO(row);
  const std::string reason = judgement.reason.empty() ? "" : "; " + judgement.reason;
  CHECK(row.ends_with(fmt::format("| {}{} |", name_of(judgement.verdict), reason)));
  if (!claim.classic) return;
  const auto& play = std::get<PlayClaim>(claim.about);
  const std::size_t plies =
      oracles.for_positions(claim.variant).ask({play.position}, {.line = true}).line.value().moves.size();
  CHECK_THAT(row, ContainsSubstring(fmt::format("| `{}` | {} | {} |", to_fen(claim.variant, play.position),
                                                name_of(play.wdl.value()), plies > 0 ? std::to_string(plies) : "")));
}

/// The page rests on more tables than are built here, so a verdict is checked only if its tables are.
void require_true_page(int most_pieces, double build_seconds, int least_judged) {
  std::map<std::string, std::string> rows = rows_of_classics();
  const test::TempFolder folder;
  Oracles oracles(Library(folder.path()), {.max_cpu_seconds = build_seconds});
  int judged = 0;
  for (const Claim& claim : bundled_claims()) {
    INFO(claim.name);
    const auto row = rows.extract(claim.name);
    CHECK((row || claim.correction.empty()));
    const auto* const set = std::get_if<SetClaim>(&claim.about);
    const auto* const play = std::get_if<PlayClaim>(&claim.about);
    const int pieces = set != nullptr    ? set->materials[0].piece_count()
                       : play != nullptr ? play->position.piece_count()
                                         : 0;
    if (pieces > most_pieces - (claim.variant.board().square_count() > 32 ? 1 : 0) && pieces <= max_pieces) continue;
    const Judgement judgement = judge_claim(oracles, claim);
    if (judgement.verdict == ClaimVerdict::unknown) continue;
    ++judged;
    CHECK((judgement.verdict == ClaimVerdict::refuted) == !claim.correction.empty());
    if (row) check_row(row.mapped(), oracles, claim, judgement);
  }
  CHECK(judged >= least_judged);
  CHECK(rows.empty());
}

TEST_CASE("A claim may spell its game out", "[claims]") {
  const auto claims_in = [](const std::string& variant) {
    return parse_claims("[[claim]]\nname = 'a'\nwdl = 'draw'\nvariant = " + variant, variant_named("english"), "mine");
  };
  const Claim claim = claims_in("{ name = 'six', base = 'russian', size = 6 }").at(0);
  CHECK(claim.variant.board().square_count() == 18);
  CHECK(claim.variant.flies(Piece::king));
  CHECK_THROWS_WITH(claims_in("{ base = 'russian', size = 6 }"), ContainsSubstring("needs a name"));

  const test::TempFolder folder;
  Oracles oracles(Library(folder.path()), {.max_cpu_seconds = 0});
  const Judgement judgement = judge_claim(oracles, claim);
  CHECK(judgement.verdict == ClaimVerdict::unknown);
  CHECK(judgement.command.empty());
}

TEST_CASE("The full page has a claim's words, verdict, counterexamples and best play", "[claims]") {
  const test::Finished run = test::run_crownhead({"claims", "/dev/stdin", "--markdown"}, R"(
      title = "My *own* claims"
      [[claim]]
      name = "Corner *trap*"
      fen = "W:WK29:BK4"
      wdl = "win"
      source = "<Trice>"
      [[claim]]
      name = "Two kings"
      fen = "W:WK4,K8:BK7"
      wdl = "win"
      correction = "One is lost.")");
  CHECK(run.status == 0);
  CHECK(run.out.starts_with("# My \\*own\\* claims\n\nA result is"));
  for (const std::string part :
       {"\n## Corner \\*trap\\*\n", "`W:WK29:BK4`, english, White to move: said to be a win.",
        "Verdict: **confirmed**.\n\nWhite wins in 11 plies:\n\n```\n29-25 4-8 ", "Source: \\<Trice\\>",
        "Verdict: **refuted**", "- `W:WK4,K8:BK7 is a draw: ", "The truth: One is lost.\n\nWhite draws by "}) {
    CHECK_THAT(run.out, ContainsSubstring(part));
  }
}

TEST_CASE("The page of classics is true of the small endings", "[claims][large]") { require_true_page(4, 20, 70); }

TEST_CASE("The page of classics is true up to five pieces", "[claims][.long]") { require_true_page(5, 60, 100); }

}  // namespace
}  // namespace crownhead
