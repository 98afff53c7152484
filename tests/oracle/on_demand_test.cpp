#include "crownhead/oracle/on_demand.hpp"

#include "crownhead/generator/generate.hpp"
#include "crownhead/search/learning.hpp"
#include "oracle/build_hint.hpp"
#include "platform/text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// Runs the command that ends a message.
int follow_hint(const std::string& message) {
  constexpr std::string_view program = "to build with: crownhead";
  REQUIRE_THAT(message, ContainsSubstring(std::string(program)) && ContainsSubstring("of memory and"));
  return run_shell("\"$CROWNHEAD\"" + message.substr(message.rfind(program) + program.size())).status;
}

TEST_CASE("Small tables are built on demand, and large ones are priced") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const Tablebase tablebase(folder.path(), english);
  OnDemand tables(tablebase, {.max_cpu_seconds = 2});
  const auto ask = [&](const char* fen) {
    return tables.answer([&] { return tablebase.wdl(parse_fen(english, fen)); });
  };
  CHECK(ask("W:WK19,K23:B12,K28") == Outcome::win);
  CHECK_THROWS_WITH(ask("W:W14,21,31:B1,2,3,K30"),
                    ContainsSubstring("crownhead generate MMMvKMMM --dir") && ContainsSubstring("of memory"));
}

TEST_CASE("A hint is priced, and its one command is enough") {
  const std::string arguments =
      GENERATE("probe W:WK14,K15:BK32 --no-generate --dtw --dtc", "probe W:WK14,K15:BK32 --no-generate --line",
               "find KKvK --no-generate --min-plies 9 --count", "stats KKvK --variant pool", "verify --pieces 3",
               "verify --variant spanish", "probe W:WK14,K15:BK31,K32:H60 --no-generate --moves",
               "find KKvK --variant frisian --sort longest --limit 1 --no-generate",
               "probe W:WK14,K15:BK32:H70 --no-generate --line", "probe W:WK42,K47:BK5 --variant frisian --no-generate",
               "find KvK --variant frisian --no-generate --only-move --count",
               "stats KvK --variant frisian --draw-rules official",
               "find KvK --variant frisian --draw-rules none --no-generate --count");
  CAPTURE(arguments);
  const TempFolder folder;
  const std::string line = "\"$CROWNHEAD\" " + arguments + " --dir " + shell_word(folder.path().string());
  const Finished refused = run_shell(line);
  CHECK(refused.status == 3);
  CHECK(follow_hint(refused.err) == 0);
  CHECK(run_shell(line).status == 0);
}

TEST_CASE("Following a hint leaves compact tables compact") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const TableId kings{parse_material(english, "KvK")};
  generate(make_plan(folder.path(), english, {.materials = {kings.material}, .compact = true}));
  const Tablebase tablebase(folder.path(), english);
  CHECK(follow_hint(missing_text(tablebase, tablebase.missing({parse_material(english, "KKvK")}), 0)) == 0);
  CHECK(Tablebase(folder.path(), english).summary(kings).compact);
}

TEST_CASE("No command is given for a table that cannot be built") {
  const std::string line =
      GENERATE(R"("$CROWNHEAD" probe W:W31-35:B1-4 --variant international)",
               R"("$CROWNHEAD" stats MMMMMvMMMM --variant international)",
               R"("$CROWNHEAD" verify KKKKKvKKKK --variant international)",
               R"("$CROWNHEAD" stats MMMMMvMMMMM --variant canadian)",
               R"(echo '[FEN "W:W31-35:B1-4"] *' | "$CROWNHEAD" check - --variant international)",
               R"(printf '[[claim]]\nname="x"\nfen="W:W31-35:B1-4"\nwdl="win"' >"$CROWNHEAD_DIR.toml"
         "$CROWNHEAD" claims "$CROWNHEAD_DIR.toml" --variant international)");
  const Finished run = run_shell(line);
  CHECK_THAT(run.out + run.err, ContainsSubstring("cannot be built here") && !ContainsSubstring("crownhead generate"));
}

TEST_CASE("A read-only folder answers from what is there") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  generate(make_plan(folder.path(), english, {materials_up_to(english, 2)}));
  // Root may write anywhere, unless it gives up its capabilities.
  const auto run = [&](const std::string& arguments, const std::string& input = "") {
    return run_shell("tables=" + shell_word(folder.path().string()) + R"sh(; chmod -R a-w "$tables"
      [ "$(id -u)" != 0 ] || plain='setpriv --bounding-set -all --inh-caps -all'
      $plain "$CROWNHEAD" --dir "$tables" )sh" +
                         arguments + R"(; status=$?; chmod -R u+w "$tables"; exit $status)",
                     input);
  };
  const Finished check = run("check - --prove 0", "[FEN \"W:WK1:BK32\"] 1/2-1/2\n\n[FEN \"W:WK14,K15:BK32\"] *\n");
  CHECK(check.status == 0);
  CHECK_THAT(check.out, ContainsSubstring("1 agrees, 0 refuted, 1 unknown"));
  CHECK_THAT(check.err, ContainsSubstring("is read-only") && ContainsSubstring("crownhead generate KKvK"));

  const Finished claims = run("claims --name 'King against king' --prove 0");
  CHECK(claims.status == 0);
  CHECK_THAT(claims.out, ContainsSubstring("confirmed  King against king has 230 wins") &&
                             ContainsSubstring("unknown    King against king takes at most 11 plies"));

  const Finished probe = run("probe W:WK14,K15:BK32 W:WK1:BK32 --json --prove 0");
  CHECK_THAT(probe.lines().at(0), ContainsSubstring("is read-only"));
  CHECK_THAT(probe.lines().at(1), ContainsSubstring(R"("wdl":"draw")"));
}

TEST_CASE("An evaluation is learned unasked only once searches have taken as long", "[large]") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  generate(make_plan(folder.path(), english, {materials_up_to(english, 3)}));
  const Tablebase tablebase(folder.path(), english);
  int times = 0;
  const OnDemand on_demand(tablebase, {.max_cpu_seconds = 2, .on_learn = [&](double) { ++times; }});
  CHECK(on_demand.try_to_learn(1.9));
  CHECK(times == 0);
  CHECK(!on_demand.try_to_learn(2));
  CHECK(!has_more_to_learn(tablebase, {.positions = 500'000}));
  CHECK(!on_demand.try_to_learn(100));
  CHECK(times == 1);
}

}  // namespace
}  // namespace crownhead::test
