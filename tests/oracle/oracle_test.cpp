#include "crownhead/oracle/library.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

Answer ask_once(const Library& library, const Budget& budget, const std::string& fen, Question question = {}) {
  const Variant english = variant_named("english");
  Oracles oracles(library, budget);
  Oracle& oracle = oracles.for_fen(english, fen);
  return oracle.ask(parse_fen(oracle.referee(), fen), question);
}

TEST_CASE("An oracle takes the table, else a quick build, else a proof, and says what it lacked") {
  const TempFolder folder;
  const Library library(folder.path());
  const std::string fen = "W:WK15:BK20";

  const Answer refused = ask_once(library, {.max_cpu_seconds = 0}, fen);
  CHECK(!refused.value);
  CHECK_THAT(refused.obstacle.value().command, ContainsSubstring("generate KvK"));
  CHECK_THROWS_AS(std::rethrow_exception(refused.obstacle.value().fault), TablesNeeded);

  const Budget proving{.max_cpu_seconds = 0, .proof_seconds = std::nullopt};
  const Answer proved = ask_once(library, proving, fen);
  CHECK((proved.source == ValueSource::search && proved.proof == Proof::of(Outcome::win) && !proved.obstacle));
  const Answer without_line = ask_once(library, proving, fen, {.line = true});
  CHECK((without_line.proof == Proof::of(Outcome::win) && without_line.obstacle));

  int builds = 0;
  CHECK(ask_once(library, {.on_build = [&](const Plan&) { ++builds; }}, fen).source == ValueSource::table);
  CHECK(builds == 1);
  CHECK(ask_once(library, {.max_cpu_seconds = 0}, fen).source == ValueSource::table);
}

TEST_CASE("A build reports its progress, and a stop or a deadline ends a build or a proof") {
  const TempFolder folder;
  const Library library(folder.path());
  StopSource stop;
  const Budget impatient{.stop = stop.get_token(), .on_progress = [&](const Progress&) { stop.request_stop(); }};
  CHECK_THROWS_AS(ask_once(library, impatient, "W:WK19,K23:B12,K28"), Cancelled);

  const Budget hurried{.max_cpu_seconds = 0,
                       .proof_seconds = 1000,
                       .threads = 1,
                       .deadline = Budget::Clock::now() + std::chrono::milliseconds(50)};
  CHECK_THROWS_AS(ask_once(library, hurried, "B:W21-32:B1-12"), OutOfTime);
}

TEST_CASE("A library has one cache for all variants and rules, and one limit on its builds") {
  const TempFolder folder;
  const Library library(folder.path());
  CHECK(ask_once(library, {}, "W:WK4,K32:BK30:H70").value.value().wdl == Outcome::draw);
  const std::uint64_t held = library.open(variant_named("english")).counters().bytes_held;
  CHECK(held > 0);
  CHECK(library.open(variant_named("russian")).counters().bytes_held == held);

  const TempFolder other;
  CHECK(ask_once(Library(other.path(), {}, 0), {}, "W:WK15:BK20").obstacle);
}

}  // namespace
}  // namespace crownhead::test
