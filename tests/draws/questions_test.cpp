#include <random>

#include "crownhead/analysis/find.hpp"
#include "crownhead/probe/best_play.hpp"
#include "indexing/table_index.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/support/program.hpp"

namespace crownhead::test {
namespace {

/// Frisian on a small board, or Russian there with counts so short that they matter everywhere.
std::pair<Variant, DrawRules> small_game(bool with_king_limit) {
  Rules rules = variant_named(with_king_limit ? "frisian" : "russian").rules();
  rules.board.size = 6;
  return {Variant(with_king_limit ? "small-frisian" : "small-russian", rules, {.setup_depth = 2}),
          with_king_limit ? DrawRules{.name = "official", .king_limit = 1} : DrawRules{.name = "official", .quiet = 4}};
}

Finished ask_officially(std::vector<std::string> arguments, const std::string& input = "") {
  static const TempFolder folder;
  arguments.insert(arguments.end(), {"--dir", folder.path().string(), "--draw-rules", "official"});
  return run_crownhead(arguments, input);
}

TEST_CASE("find counts and lists positions by their value under draw rules") {
  const auto [variant, rules] = small_game(GENERATE(false, true));
  const Material material = parse_material(variant, "KMvK");
  const RuledTables tables(variant, rules, materials_up_to(variant, 3));
  const TableSummary summary = tables.ruled.summary({material});
  const OutcomeCounts counts = count_positions(tables.ruled, material, {});
  CHECK(counts == OutcomeCounts{summary.wins, summary.draws, summary.losses});
  CHECK(counts.wins < count_positions(tables.plain, material, {}).wins);

  std::vector<Position> expected;
  TableIndex(variant, material).for_each([&](TableCell, const Position& position) {
    const std::vector<RatedMove> moves = rated_moves(tables.ruled, tables.ruled.referee().start(position));
    if (!moves.empty() && moves[0].only_move && moves[0].value.wdl == Outcome::win) expected.push_back(position);
  });
  std::vector<Position> found;
  find_among(tables.ruled, {&material, 1}, {.wdl = Outcome::win, .only_move = true},
             [&](const Position& position, const Value&) {
               found.push_back(position);
               return true;
             });
  CHECK(!found.empty());
  CHECK(found == expected);
}

TEST_CASE("find, search and hub take draw rules", "[large]") {
  CHECK_THAT(ask_officially({"find", "KKvK", "--variant", "frisian", "--within", "W:42,47", "--within", "B:5"}).out,
             ContainsSubstring("W:WK42,K47:BK5") && ContainsSubstring("draw by the ending count"));
  CHECK_THAT(ask_officially({"find", "KKvK", "--sort", "longest", "--limit", "1"}).out,
             ContainsSubstring("White wins in 33 plies"));
  CHECK_THAT(ask_officially({"find", "KKvK", "--min-plies", "11", "--metric", "dtc", "--limit", "1", "--json"}).out,
             ContainsSubstring(R"("wdl":"win","dtw":)") && !ContainsSubstring(R"("dtc":null)") &&
                 ContainsSubstring(R"("draw_rules":"official")"));

  const std::string searched =
      ask_officially({"search", "-", "--json"}, "W:WK4,K32:BK30:H69\nW:WK4,K32:BK30:H70\n").out;
  CHECK_THAT(searched,
             ContainsSubstring(R"("wdl_without_rules":"win","plies_to_spare":0,"rule":null)") &&
                 ContainsSubstring(R"("wdl_without_rules":"win","plies_to_spare":null,"rule":"quiet count")"));

  const auto played = [](const std::string& lines) {
    return ask_officially({"hub", "--variant", "english"}, lines + "\nlevel depth=6\ngo think\n").out;
  };
  CHECK_THAT(played("pos pos=W:WK4,K32:BK30:H69"), ContainsSubstring("proved=win"));
  CHECK_THAT(played("pos pos=W:WK4,K32:BK30:H65 moves=\"32-28 30-26 28-32 26-30 32-28 30-26 28-32 26-30\""),
             ContainsSubstring("proved=draw") && ContainsSubstring("done move="));
  CHECK_THAT(played("set-param name=draw-rules value=none\npos pos=W:WK4,K32:BK30:H79"),
             ContainsSubstring("proved=win"));
  CHECK_THAT(played("set-param name=variant value=frisian\npos pos=W:WK42,45:B21:+0+342"),
             ContainsSubstring("done move=45-40"));
  CHECK_THAT(played("set-param name=variant value=thai\npos"),
             ContainsSubstring("no official draw rules are known for thai"));
}

TEST_CASE("Claims are judged under draw rules", "[large]") {
  const TempFolder folder;
  const auto judged = [&](const std::string& claim) {
    write_file(folder.path() / "claim.toml", "[[claim]]\nname = 'it'\n" + claim);
    return ask_officially({"claims", (folder.path() / "claim.toml").string()}).out;
  };
  CHECK_THAT(judged("fen = 'W:WK4,K32:BK30:H69'\nwdl = 'win'\ndtc = 11"), ContainsSubstring("1 confirmed"));
  CHECK_THAT(judged("fen = 'W:WK4,K32:BK30:H70'\nwdl = 'win'"),
             ContainsSubstring("is a draw by the quiet count, not a win") && ContainsSubstring("BK30:H70 is a draw"));
  CHECK_THAT(judged("fen = 'W:WK4,K32:BK30:H69'\nwdl = 'win'\nline = '32-28'"),
             ContainsSubstring("turns a win into a draw by the quiet count"));
  CHECK_THAT(judged("fen = 'W:WK4,K32:BK30:H79'\nline = '32-28 30-26'"),
             ContainsSubstring("30-26 comes after the quiet count has drawn the game"));
  CHECK_THAT(judged("variant = 'frisian'\nfen = 'W:WK42,45:B21:+0+342'\nline = '42-47'"),
             ContainsSubstring("42-47 breaks the king limit"));
  CHECK_THAT(judged("variant = 'frisian'\nmaterial = 'KKvK'\nwhere = { within = ['W:42,47', 'B:5'] }\nwdl = 'draw'"),
             ContainsSubstring("1 confirmed"));
  CHECK_THAT(judged("fen = 'W:WK29:BK4'\ndtw = 11"), ContainsSubstring("1 confirmed"));
  CHECK_THAT(judged("variant = 'frisian'\nfen = 'W:WK46,45:B6'\ndtw = 99"),
             ContainsSubstring("no table has its dtw under the official") &&
                 ContainsSubstring("without draw rules it is refuted"));
  CHECK_THAT(judged("variant = 'thai'\nfen = 'W:WK4:BK30'\nwdl = 'draw'"),
             ContainsSubstring("1 unknown") && ContainsSubstring("known for thai"));
}

}  // namespace
}  // namespace crownhead::test
