// Three pieces against a lone king, as Russian.scala in RoepStoep/lidraughts counts them.

#include "crownhead/verify/verifier.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

TEST_CASE("On lidraughts a lone king on the long diagonal has a limit of 30 plies in all") {
  const Variant variant = variant_named(GENERATE("russian", "brazilian"));
  const Referee referee(variant, *load_draw_rules(variant, "lidraughts"));
  const auto [fen, moves, left] = GENERATE(table<std::string, std::string, int>({
      {"B:Wg1,Ka5,Ke7:BKe1:H40", "", 20},
      {"B:Wg1,Ka5,Ke7:BKe1:H40", "e1-c3", 0},
      {"B:Wg1,Ka3,Ke7:BKe1:H25", "e1-c3", 4},
      {"B:Wg1,Ka3,Ke7:BKe1:H5", "e1-c3", 10},
      {"B:Wg1,Ka3,Ke7:BKc3:H25", "c3-e1", 34},
      {"B:Wg1,Ka3,Ke7:BKc3:H25", "c3-e1 g1-h2 e1-c3", 2},
      {"W:Wg1,Ka3,Ke7:BKc3:H30", "", 0},
      {"W:Wa7,Kc1,Ka3:BKh8:H25", "a7-b8", 4},
      {"W:Wa7,g1,Ka3:BKh8:H25", "a7-b8", 4},
      {"W:Wa7,g1,Ka3:BKh4:H25", "a7-b8", 60},
      {"W:Wa7,Kc1,Ka3:BKh4:H25", "a7-b8", 30},
  }));
  CAPTURE(fen, moves);
  GameState state = parse_fen(referee, fen);
  for (const std::string& move : split(moves, ' ')) state = referee.after(state, parse_move(referee, state, move));
  CHECK(state.plies_left() == left);
  CHECK(parse_fen(referee, to_fen(referee, state)) == state);
}

TEST_CASE("The tables under such a limit are proved by the referee") {
  const Variant russian = variant_named("russian");
  Rules rules = russian.rules();
  rules.board.size = sanitized ? 4 : 6;
  const Variant small("russian-small", rules, {.setup_depth = 1});
  DrawRules counts = *load_draw_rules(russian, "lidraughts");
  for (Ending& ending : counts.endings) {
    if (ending.capped_limit == no_count) continue;
    ending = {ending.strong, ending.weak, ending.pieces, ending.plies / 3, 0, ending.cap, 6, no_count, 10};
  }
  const RuledTables tables(small, counts, {parse_material(small, "KMMvK")});
  for (const MaterialReport& report :
       verify_tables(tables.ruled, tables.ruled.materials(), {.level = VerifyLevel::deep})) {
    INFO(name_of(report.material) << ' ' << (report.ok() ? "" : report.faults[0].message));
    CHECK(report.ok());
  }
}

TEST_CASE("A king that steps on the diagonal late draws, whatever tables there are", "[cli][large]") {
  const std::string tables = GENERATE("--draw-rules lidraughts --dtc", "--dtw --dtc");
  const Finished run =
      run_shell("$CROWNHEAD generate KKMvK --variant russian " + tables +
                " && $CROWNHEAD probe B:Wg1,Ka5,Ke7:BKe1:H40 --variant russian --draw-rules lidraughts --json");
  CHECK_THAT(run.out, ContainsSubstring(R"("wdl":"draw")"));
}

TEST_CASE("Tables of the first reading are not used where it was wrong, and --upgrade builds them again", "[large]") {
  const Variant russian = variant_named("russian");
  const DrawRules rules = *load_draw_rules(russian, "lidraughts");
  const Material three = parse_material(russian, "KKKvK");
  const TempFolder folder;
  std::filesystem::copy(source_folder() / "tests/data/format-1-lidraughts", folder.path(),
                        std::filesystem::copy_options::recursive);
  generate(make_plan(folder.path(), russian, {{three}}));
  const Tablebase old = Tablebase(folder.path(), russian).under(rules);
  CHECK(old.has({parse_material(russian, "KKvK"), Metric::dtc}));
  CHECK_THROWS_WITH(old.summary({three}), ContainsSubstring("is outdated"));

  REQUIRE(run_crownhead({"generate", "--upgrade", "--dir", folder.path()}).status == 0);
  CHECK(make_plan(folder.path(), russian, {.upgrade = true}).empty());
  const Tablebase fresh = RuledTables(russian, rules, {three}).ruled;
  for (const Material material : materials_of(three)) {
    CHECK((read_file(table_path(folder.path(), russian, {material}, rules)) ==
           read_file(table_path(fresh.folder(), russian, {material}, rules))));
  }
}

}  // namespace crownhead::test
