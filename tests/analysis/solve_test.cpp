#include "crownhead/analysis/solve.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/solving/certificate_writer.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/verify/certificate.hpp"
#include "tests/search/positions.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

using Lines = std::vector<std::string>;

Variant small_game(const std::string& base, const std::string& more = "") {
  return parse_rule_file(fmt::format("base = '{}'\nsize = 6\n{}", base, more), fmt::format("{}-{}", base, more.size()));
}

/// A folder with just the tables of so many pieces, and a certificate in it.
struct Desk {
  Desk(const Variant& variant, int pieces, const DrawRules& rules = {})
      : tables(Tablebase(folder.path(), variant).under(rules)) {
    generate(make_plan(folder.path(), variant, {.materials = materials_up_to(variant, pieces), .draw_rules = rules}));
  }

  [[nodiscard]] Lines certified(const std::string& fen) const {
    std::ignore = solve(tables, parse_fen(tables.referee(), fen), {.threads = 1, .builds = false, .certificate = file});
    Lines lines = split(read_file(file), '\n');
    std::erase(lines, "");
    return lines;
  }
  [[nodiscard]] CertificateReport check(const Lines& lines) const {
    return check_certificate(tables, text_source(fmt::format("{}\n", fmt::join(lines, "\n"))));
  }
  [[nodiscard]] std::string fault(const Lines& lines) const { return check(lines).fault.value_or("accepted"); }

  TempFolder folder;
  std::filesystem::path file = folder.path() / "proof.txt";
  Tablebase tables;
};

Lines::iterator line_with(Lines& lines, const std::string& start) {
  const auto found = std::ranges::find_if(lines, [&](const std::string& line) { return line.starts_with(start); });
  REQUIRE(found != lines.end());
  return found;
}

/// The prover has so little memory that much of each proof must be found again.
void check_random_certificates(const Variant& variant, const DrawRules& rules, int count) {
  const Desk desk(variant, 2, rules);
  const Tablebase truth = shared_tables(variant, {.materials = materials_up_to(variant, 4), .draw_rules = rules});
  std::mt19937 random(7);
  int decided = 0;
  for (int nth = 0; nth < count; ++nth) {
    const GameState state = desk.tables.referee().start(scattered(variant, 2, 1 + nth % 2, random));
    INFO(variant.name() << ' ' << to_fen(desk.tables.referee(), state));
    Prover prover(desk.tables, nth % 3 == 0 ? 1 << 15 : 1 << 22);
    const Proof proof = prover.prove(state, {.nodes = 100'000}).proof;
    if (proof == Proof{}) continue;
    write_certificate(desk.file, desk.tables, prover, state, proof, {.threads = 1, .memory = 1 << 28});
    const CertificateReport report = check_certificate(desk.tables, text_source(read_file(desk.file)));
    CHECK(report.fault.value_or("accepted") == "accepted");
    CHECK(report.proof == proof);
    CHECK(!excludes(report.proof, truth.wdl(state)));
    decided += proof.outcome() ? 1 : 0;
  }
  INFO(variant.name());
  CHECK(3 * decided > count);
}

const char* const two_against_one = "W:WK15,K16:BK2";

}  // namespace

TEST_CASE("Certificates of random positions are accepted, and agree with larger tables", "[solve][large]") {
  for (const char* base : {"english", "russian", "english-losing", "brazilian-breakthrough"})
    check_random_certificates(small_game(base), {}, 40);
}

TEST_CASE("So are those under counts and under a king limit", "[solve][large]") {
  for (const Variant& game :
       {small_game("english", "[draw_rules]\nquiet = 9"), small_game("frisian", "[draw_rules]\nking_limit = 2")}) {
    check_random_certificates(game, official_draw_rules(game).value(), 40);
  }
}

TEST_CASE("A certificate with a move changed or a reply dropped is refused", "[solve]") {
  const Desk desk(small_game("english"), 2);
  Lines sound = desk.certified(two_against_one);
  REQUIRE(desk.check(sound).proof == Proof::of(Outcome::win));
  const auto first = static_cast<std::size_t>(line_with(sound, "strategy White wins") - sound.begin()) + 1;
  REQUIRE(sound.size() > first + 5);

  const Tablebase truth = shared_tables(desk.tables.variant(), 3, false);
  int blunders = 0;
  for (std::size_t nth = first; nth + 1 < sound.size(); nth += sanitized ? 5 : 1) {
    INFO(sound[nth]);
    Lines dropped = sound;
    dropped.erase(dropped.begin() + static_cast<std::ptrdiff_t>(nth));
    CHECK_THAT(desk.fault(dropped), ContainsSubstring("no move in the strategy"));

    const std::string fen = sound[nth].substr(0, sound[nth].find(' '));
    const Position position = parse_fen(truth.variant(), fen);
    for (const Move& move : legal_moves(truth.variant(), position)) {
      if (truth.wdl(play(position, move)) == Outcome::loss) continue;
      Lines changed = sound;
      changed[nth] = fen + ' ' + move_text(truth.variant(), position, move);
      CHECK_THAT(desk.fault(changed), ContainsSubstring(fmt::format("line {}: the move can lead to", nth + 1)));
      ++blunders;
    }
  }
  CHECK(blunders > 0);
}

TEST_CASE("A circle that holds a draw does not pass for a win", "[solve]") {
  const Desk desk(variant_named("english"), 2);
  // White shuttles in the double corner, wherever Black's king is.
  const Tablebase none(desk.folder.path() / "empty", desk.tables.variant());
  Prover prover(none, 1 << 20);
  const GameState state = parse_fen(none.referee(), "W:WK32:BK1");
  REQUIRE(prover.prove(state, {}).proof == Proof::of(Outcome::draw));
  write_certificate(desk.file, none, prover, state, {.at_least = Outcome::draw}, {.memory = 1 << 24});
  Lines lines = split(read_file(desk.file), '\n');
  CHECK(desk.check(lines).proof == Proof{.at_least = Outcome::draw});
  *line_with(lines, "strategy White holds") = "strategy White wins";
  CHECK_THAT(desk.fault(lines), ContainsSubstring("not on an earlier line"));
  CHECK(desk.check(lines).proof == Proof{});
}

TEST_CASE("A certificate is refused with other tables, rules or text", "[solve]") {
  const Desk desk(small_game("english"), 3);
  const Lines sound = desk.certified("W:WK15,K16,K17:BK2");
  REQUIRE(desk.check(sound).ok());
  const auto fault_if = [&](const std::string& start, const std::string& instead) {
    Lines lines = sound;
    *line_with(lines, start) = instead;
    return desk.fault(lines);
  };
  CHECK_THAT(fault_if("table KvK.wdl", "table KvK.wdl plain 0123456789abcdef"), ContainsSubstring("digests differ"));
  CHECK_THAT(fault_if("table KvK.wdl", "# gone"), ContainsSubstring("rest on KvK.wdl, which it does not name"));
  CHECK_THAT(fault_if("variant", "variant english 0"), ContainsSubstring("name its game with --variant"));
  CHECK_THAT(fault_if("draw-rules", "draw-rules none 1"), ContainsSubstring("other ones"));
  CHECK_THAT(fault_if("strategy", "strategy Black wins"), ContainsSubstring("the other side is to move"));
  CHECK_THAT(fault_if("strategy", "strategy White wins without-counts"), ContainsSubstring("only a draw"));
  CHECK_THAT(fault_if("W:", "W:WK15:BK2 15-1"), ContainsSubstring("line "));
  CHECK_THAT(fault_if("end", ""), ContainsSubstring("cut short"));
  CHECK_THAT(desk.fault({"PK\x03\x04"}), ContainsSubstring("a certificate begins with"));

  Lines unnamed = sound;
  std::erase_if(unnamed, [](const std::string& line) { return line.starts_with("table"); });
  CHECK_THAT(desk.fault(unnamed), ContainsSubstring("no table that is good enough"));
  CHECK(check_certificate(desk.tables, text_source(fmt::format("\xEF\xBB\xBF{}", fmt::join(sound, " \r\n")))).ok());
  std::filesystem::remove(table_path(desk.folder.path(), desk.tables.variant(), {{{1, 0}, {1, 0}}}));
  CHECK_THROWS_AS(check_certificate({desk.folder.path(), desk.tables.variant()}, text_source(read_file(desk.file))),
                  MissingTable);
}

TEST_CASE("A certificate needs no table that only a crowning leads to", "[solve]") {
  const Desk desk(variant_named("english"), 3);
  const Lines lines = desk.certified("W:WK1,29:BK32");
  const auto path = [&](const char* name) {
    return table_path(desk.folder.path(), desk.tables.variant(), {parse_material(desk.tables.variant(), name)});
  };
  const auto check = [&] {
    return check_certificate({desk.folder.path(), desk.tables.variant()},
                             text_source(fmt::format("{}\n", fmt::join(lines, "\n"))));
  };
  REQUIRE(std::filesystem::remove(path("KKvK")));
  CHECK(check().proof == Proof::of(Outcome::win));
  REQUIRE(std::filesystem::remove(path("KvK")));
  CHECK_THROWS_AS(check(), MissingTable);
}

TEST_CASE("solve builds tables, and proves each move as the largest table has it", "[solve][large]") {
  const TempFolder folder;
  const Variant variant = small_game("english", "start = 'B:W16-18:B1-3'");
  const Tablebase tables(folder.path(), variant);
  const Solved solved = solve(tables, {variant.start()}, {.moves = true});
  const Tablebase truth = shared_tables(variant, {{Material::of(variant.start())}});
  CHECK(solved.is_complete);
  CHECK(!solved.kept_work);
  CHECK(!tables.materials().empty());
  CHECK(solved.answer.proof == Proof::of(truth.wdl(variant.start())));
  REQUIRE(solved.answer.moves.value().size() == legal_moves(variant, variant.start()).size());
  for (const AnsweredMove& move : solved.answer.moves.value())
    CHECK(move.proof == Proof::of(reversed(truth.wdl(move.after))));
}

TEST_CASE("A search that is cut off carries on from its last save", "[solve][large]") {
  const Desk desk(variant_named("english"), 3);
  const GameState state = parse_fen(desk.tables.referee(), "W:WK19,K23:B12,K28");
  SolveOptions options{.threads = 1, .memory = 200 << 20, .builds = false};
  const std::uint64_t whole = solve(desk.tables, state, options).nodes;
  REQUIRE(whole > 50'000);

  // An exception, unlike a request to stop, leaves no chance to save.
  struct Killed {};
  options.seconds_between_saves = 0;
  options.on_search = [&](const SolveProgress& progress) {
    if (progress.nodes > whole * 3 / 4) throw Killed();
  };
  CHECK_THROWS_AS(solve(desk.tables, state, options), Killed);
  const std::uint64_t memory = GENERATE(100 << 20, 200 << 20, 300 << 20);
  const Solved resumed = solve(desk.tables, state, {.threads = 1, .memory = memory, .builds = false});
  CHECK(resumed.answer.proof == Proof::of(Outcome::win));
  CHECK(resumed.nodes > whole * 3 / 4);
  CHECK(resumed.nodes < whole * 3 / 2);

  std::string bytes = read_file(resumed.kept_work.value());
  bytes[bytes.size() / 2] ^= 1;
  write_file(resumed.kept_work.value(), bytes);
  CHECK_THROWS_WITH(solve(desk.tables, state, {.builds = false}), ContainsSubstring("is damaged; delete it"));
}

TEST_CASE("Parts share a search, and the whole takes their work over", "[solve][large]") {
  const Desk desk(variant_named("english"), 3);
  const GameState state = parse_fen(desk.tables.referee(), "W:WK19,K23:B12,K28");
  const auto solved = [&](std::optional<double> seconds, std::optional<SearchPart> part) {
    return solve(desk.tables, state,
                 {.seconds = seconds, .threads = 1, .memory = 200 << 20, .builds = false, .part = part});
  };
  const std::uint64_t alone = solved({}, {}).nodes;
  std::uint64_t by_parts = 0;
  for (const int number : {1, 2, 3}) by_parts += solved(1, SearchPart{number, 3}).nodes;
  const Solved whole = solved({}, {});
  CHECK(whole.answer.proof == Proof::of(Outcome::win));
  CHECK(whole.nodes > by_parts);
  CHECK(whole.nodes - by_parts < alone / 4);
  CHECK(solved({}, {}).nodes < whole.nodes + alone / 4);
  CHECK(solved({}, SearchPart{1, 3}).nodes == 0);
  CHECK_THROWS_WITH(solved({}, SearchPart{4, 3}), ContainsSubstring("from 1 to the number of parts"));
}

}  // namespace crownhead::test
