#include <algorithm>
#include <random>

#include "crownhead/analysis/book.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/analysis/solution_text.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/table_index.hpp"
#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

/// Replays lines by the rules and the wdl tables alone, and counts what it meets.
struct SolutionAudit {
  const Tablebase& tablebase;
  bool by_proof = false;  ///< so an only move or a dual may have gone unproved
  int faults = 0;
  int defences = 0;
  int tries = 0;
  int only_moves = 0;
  int unranked = 0;

  void expect(bool holds) { faults += holds ? 0 : 1; }

  [[nodiscard]] Outcome worth(const GameState& at, Colour side) const {
    return at.position.to_move == side ? tablebase.wdl(at) : reversed(tablebase.wdl(at));
  }

  void replay(const SolutionLine& line, GameState at, bool is_try) {
    const Outcome result = worth(line.last, line.solver);
    expect(result != Outcome::loss && (worth(at, line.solver) == result) != is_try);
    for (const SolutionMove& move : line.moves) {
      const MoveList legal = tablebase.referee().moves(at);
      expect(move.before == at && std::ranges::count(legal, move.move) == 1);
      const bool solver = at.position.to_move == line.solver;
      const auto sound = static_cast<std::size_t>(std::ranges::count_if(
          legal, [&](const Move& one) { return worth(tablebase.referee().after(at, one), line.solver) == result; }));
      expect(move.only_move == (solver && sound == 1 && legal.size() > 1) || (by_proof && !move.only_move));
      expect(move.duals.size() == (solver ? sound - 1 : 0) || (by_proof && solver));
      for (const Move& dual : move.duals)
        expect(dual != move.move && worth(tablebase.referee().after(at, dual), line.solver) == result);
      expect(solver ? move.defences.empty() : move.tries.empty());
      only_moves += move.only_move ? 1 : 0;
      for (const SolutionLine& defence : move.defences) {
        expect(defence.solver == line.solver && defence.moves.at(0).move != move.move);
        replay(defence, at, false);
        ++defences;
      }
      for (const SolutionLine& attempt : move.tries) {
        expect(attempt.solver != line.solver);
        replay(attempt, at, true);
        ++tries;
      }
      at = tablebase.referee().after(at, move.move);
      expect(worth(at, line.solver) == result);
    }
    expect(at == line.last && (line.end == LineEnd::game_over) == tablebase.referee().moves(at).empty());
    expect(line.end != LineEnd::repeats || result == Outcome::draw);
    unranked += line.end == LineEnd::unranked ? 1 : 0;
  }
};

void read_back(const Tablebase& tablebase, const Solution& solution) {
  const std::string pdn = to_pdn(game_of(tablebase.variant(), solution));
  const GameReport report =
      BookJudge(Library(tablebase.folder()), tablebase.variant(), {.budget = {.most_pieces_built = 0}})
          .judge(read_pdn(pdn).at(0));
  CAPTURE(pdn);
  CHECK((report.verdict == BookVerdict::agrees && report.warnings.empty() &&
         std::ranges::count(report.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind) == 0));
}

TEST_CASE("Solutions replay, keep their result against each defence, and are read back without a mistake",
          "[solution]") {
  const auto [name, ending, distances] =
      GENERATE(table<std::string, std::string, bool>({{"english", "KMvKM", true},
                                                      {"italian", "KMvKM", false},
                                                      {"russian", "MMvKM", true},
                                                      {"english-losing", "KMvM", true}}));
  if (test::sanitized && name != "english") return;
  CAPTURE(name);
  const Variant game = variant_named(name);
  const Material material = parse_material(game, ending);
  const Tablebase tablebase = test::shared_tables(game, {.materials = {material}, .dtw = distances});
  const TableIndex index(game, material);
  std::mt19937_64 random(16);
  SolutionAudit audit{tablebase};
  for (int nth = 0; nth < (!distances ? 10 : test::sanitized ? 25 : 60); ++nth) {
    const Position sampled = index.sample(random);
    const Position position = nth % 2 == 0 ? sampled : turned(game.board(), sampled);
    const Solution solution = solution_of(tablebase, position);
    audit.replay(solution.main, {position}, false);
    read_back(tablebase, solution);
  }
  CHECK(audit.faults == 0);
  CHECK((audit.unranked == 0 || !distances));
  CHECK(std::min({audit.defences, audit.tries, audit.only_moves}) > 0);
}

TEST_CASE("So do solutions under draw rules, from any count and with the king limit", "[solution][large]") {
  const auto [name, ending] = GENERATE(table<std::string, std::string>({{"english", "KKvK"}, {"frisian", "KMvK"}}));
  const Variant game = variant_named(name);
  const Material material = parse_material(game, ending);
  const Tablebase tablebase =
      test::shared_tables(game, {.materials = {material}, .dtc = true, .draw_rules = *official_draw_rules(game)});
  const TableIndex index(game, material);
  std::mt19937_64 random(18);
  SolutionAudit audit{tablebase};
  int changed = 0;
  for (int nth = 0; nth < 60; ++nth) {
    const Position position = index.sample(random);
    const GameState state = tablebase.referee().start(
        position,
        {.quiet = 55 + static_cast<int>(random() % 26), .runs = {KingRun{no_square, static_cast<int>(random() % 4)}}});
    const Solution solution = solution_of(tablebase, state);
    changed += solution.value.wdl != solution.value.wdl_without_rules ? 1 : 0;
    audit.replay(solution.main, state, false);
    read_back(tablebase, solution);
  }
  CHECK(audit.faults == 0);
  CHECK(audit.unranked == 0);
  CHECK(std::min({changed, audit.only_moves}) > 0);
}

TEST_CASE("So do solutions that begin beyond the tables, held against tables that they have not seen",
          "[solution][large]") {
  const Variant game = variant_named(GENERATE("english", "russian"));
  const Material material = parse_material(game, "KMvMM");
  const Tablebase truth = test::shared_tables(game, Request{.materials = {material}});
  const test::TempFolder folder;
  generate(make_plan(folder.path(), game, {materials_up_to(game, material.piece_count() - 1)}));
  const Tablebase smaller(folder.path(), game);
  Oracle oracle(smaller, {.most_pieces_built = material.piece_count() - 1, .proof_seconds = std::nullopt});
  const TableIndex index(game, material);
  std::mt19937_64 random(17);
  SolutionAudit audit{truth, true};
  std::array<int, 3> outcomes{};
  constexpr int each = 4;
  for (int nth = 0; nth < 1000 && std::ranges::min(outcomes) < each; ++nth) {
    const Position position = nth % 2 == 0 ? index.sample(random) : index.sample(random).passed();
    int& solved = outcomes.at(static_cast<int>(truth.wdl(position)) + 1);
    if (solved == each || smaller.find_wdl(position) || legal_moves(game, position).empty()) continue;
    const std::optional<Outcome> outcome = Prover(smaller, 1 << 20).prove(position, {.nodes = 3'000}).proof.outcome();
    if (!outcome) continue;
    ++solved;
    const Solution solution = solution_on_demand(oracle, {position}, *outcome);
    CHECK(!solution.main.moves.empty());
    audit.replay(solution.main, {position}, false);
    read_back(truth, solution);
  }
  CHECK(audit.faults == 0);
  CHECK(std::ranges::min(outcomes) == each);
  CHECK(std::min(audit.defences, audit.only_moves) > 0);
}

TEST_CASE("First Position fits on a page, and stops once a piece is won", "[solution][large]") {
  const Variant game = variant_named("english");
  const Position first = parse_fen(game, "W:WK19,K23:B12,K28");
  const Tablebase tablebase = test::shared_tables(game, {.materials = {Material::of(first)}, .dtw = true});
  const Solution solution = solution_of(tablebase, first);
  SolutionAudit audit{tablebase};
  audit.replay(solution.main, {first}, false);
  CHECK(audit.faults == 0);
  CHECK(std::min({audit.defences, audit.tries, audit.only_moves}) > 0);
  CHECK(solution.main.end == LineEnd::plain);
  CHECK(solution.main.last.position.piece_count() == 3);
  CHECK(solution.main.moves.size() + solution.main.value.dtw->count == 61);
  const std::vector<std::string> lines = test::split(solution_text(game, solution), '\n');
  CHECK(lines.size() < 45);
  CHECK(std::ranges::max(lines, {}, &std::string::size).size() <= 80);
  read_back(tablebase, solution);
}

TEST_CASE("A draw is shown from the side that has to hold it", "[solution][large]") {
  const Variant game = variant_named("english");
  const Position payne = parse_fen(game, "W:WK22,K26:B13,K14,K15");  // Payne's Draw
  const Tablebase tablebase = test::shared_tables(game, {.materials = {Material::of(payne)}});
  const Solution solution = solution_of(tablebase, payne);
  CHECK(task_text(solution) == "White to play and draw");
  SolutionAudit audit{tablebase};
  audit.replay(solution.main, {payne}, false);
  CHECK(audit.faults == 0);
  CHECK(audit.only_moves >= 3);
}

TEST_CASE("probe --solution builds its distances, does without them, and has no place in a CSV", "[solution]") {
  const test::TempFolder folder;
  const auto probe = [&](const char* fen, const char* flag) {
    return test::run_crownhead({"probe", fen, "--solution", "--dir", folder.path().string(), flag});
  };
  REQUIRE(test::run_crownhead({"generate", "--pieces", "2", "--dir", folder.path().string()}).status == 0);
  CHECK_THAT(probe("W:WK29:BK4", "--no-generate").out, ContainsSubstring("White to play and win.\n\n1... 29-25"));
  CHECK_THAT(probe("W:WK29:BK4", "--json").out,
             ContainsSubstring(R"("dtw":11)") && ContainsSubstring(R"("end":"game_over")"));
  CHECK_THAT(probe("W:W:BK4", "--pdn").out, ContainsSubstring("{Black wins.} *"));
  CHECK(probe("W:WK29,K30:BK4", "--no-generate").status == 3);
  CHECK(probe("W:WK29:BK4", "--csv").status == 2);
}

}  // namespace
}  // namespace crownhead
