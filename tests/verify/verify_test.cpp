#include "crownhead/verify/verifier.hpp"

#include <map>
#include <random>

#include "compression/paged/paged_file.hpp"
#include "crownhead/analysis/filter.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/stored_cells.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

Variant on_small_board(const char* name) {
  Rules rules = variant_named(name).rules();
  rules.board.size = 6;
  return {"small", rules, {.setup_depth = 2}};
}

/// Tables to be spoiled: the English ones of up to three pieces, or one material's.
struct SpoiledFolder {
  explicit SpoiledFolder(bool dtw = false) { generate(make_plan(temp.path(), game, {materials_up_to(game, 3), dtw})); }
  SpoiledFolder(Variant variant, const char* material) : game(std::move(variant)) {
    generate(make_plan(temp.path(), game, {{parse_material(game, material)}}));
  }

  [[nodiscard]] TableId id(const char* material, Metric metric = Metric::wdl) const {
    return {parse_material(game, material), metric};
  }
  [[nodiscard]] std::filesystem::path path(TableId table) const { return table_path(temp.path(), game, table); }

  /// Writes the table again with valid checksums, and with `change(position, code)` for each stored value.
  void rewrite(TableId table, const std::function<Code(const Position&, Code)>& change,
               std::uint64_t extra_wins = 0) const {
    const Tablebase tablebase(temp.path(), game);
    const TableIndex index(game, table.material);
    const BlockGrid grid(index);
    const auto block_at = [&](std::uint64_t block) {
      const CellMask stored = stored_cells(game, index, grid.rows_of(block), grid.columns_of(block));
      BlockValues values(grid.shape(), table.metric);
      index.for_each(grid.rows_of(block), grid.columns_of(block), [&](TableCell cell, const Position& position) {
        if ((stored[grid.offset_of(cell) / 64] >> grid.offset_of(cell) % 64 & 1) == 0) return;
        const Value value = tablebase.probe(position);
        const int moves = table.metric == Metric::dtw && value.dtw ? value.dtw->count / 2 : 0;
        values.set(grid.offset_of(cell), change(position, Code::of(value.wdl, moves)));
      });
      return encode_paged_block(values, stored, Form::whole);
    };
    const TableFile old(*File::open_to_read(path(table)), game, table);
    Tally tally = old.tally();
    tally.add(Code::of(Outcome::win), extra_wins);
    write_table_file(path(table), game, table, {Form::whole, tally, grid.block_count(), block_at});
  }

  [[nodiscard]] MaterialReport verify(TableId table, VerifyLevel level) const {
    return verify_tables({temp.path(), game}, {table.material}, {.level = level, .sample_size = 1'000'000}).at(0);
  }
  [[nodiscard]] test::Finished run(std::vector<std::string> words) const {
    words.insert(words.begin(), {"verify", "--dir", temp.path().string()});
    return test::run_crownhead(words);
  }

  test::TempFolder temp;
  Variant game = variant_named("english");
};

bool has_fault(const MaterialReport& report, FaultKind kind) {
  return std::ranges::count(report.faults, kind, &TableFault::kind) > 0;
}

void require_proved(const Variant& variant, int pieces, bool distances) {
  const Tablebase tablebase = test::shared_tables(variant, pieces, distances);
  for (const MaterialReport& report :
       verify_tables(tablebase, materials_up_to(variant, pieces), {.level = VerifyLevel::deep})) {
    INFO(variant.name() << ' ' << name_of(report.material) << ' ' << (report.ok() ? "" : report.faults[0].message));
    CHECK(report.ok());
    CHECK(report.positions == position_count(variant, report.material));
    if (variant.source() == "english") CHECK(report.digests_matched >= (distances ? 3 : 1));
  }
}

TEST_CASE("Every variant's values and distances are proved", "[verify]") {
  for (const Variant& variant : test::every_variant()) {
    if (!test::sanitized || variant.board().square_count() <= 32) require_proved(variant, 2, true);
  }
  require_proved(variant_named("english"), 3, true);
}

TEST_CASE("Three pieces are proved under the rules that differ most", "[verify][large]") {
  for (const char* name : {"russian", "italian", "english-losing", "turkish", "killer", "russian-breakthrough"})
    require_proved(variant_named(name), 3, false);
}

TEST_CASE("Every variant is proved up to three pieces", "[verify][.long]") {
  for (const Variant& variant : test::every_variant()) require_proved(variant, 3, true);
}

TEST_CASE("One wrong value under a valid checksum is caught", "[verify]") {
  const SpoiledFolder folder;
  const TableId table = folder.id("KKvK");
  const Position spoiled = parse_fen(folder.game, "W:WK4,K8:BK7");  // a draw
  folder.rewrite(table, [&](const Position& at, Code code) { return at == spoiled ? Code::of(Outcome::win) : code; });

  CHECK(folder.verify(table, VerifyLevel::checksums).ok());
  CHECK(has_fault(folder.verify(table, VerifyLevel::digests), FaultKind::wrong_digest));
  for (const VerifyLevel level : {VerifyLevel::sample, VerifyLevel::deep}) {
    CHECK(folder.verify(table, level).faults.at(0).position == spoiled);
  }
  const test::Finished deep = folder.run({"--deep"});
  CHECK(deep.status == 1);
  CHECK_THAT(deep.out, ContainsSubstring("W:WK4,K8:BK7 is stored as a win, but its moves make it a draw"));
}

TEST_CASE("A wrong value is caught wherever it is planted", "[verify][large]") {
  const auto [name, material] = GENERATE(table<const char*, const char*>(
      {{"english", "KMvKM"}, {"english", "KKMvK"}, {"russian", "MvKKM"}, {"frisian-losing", "KMvMM"}}));
  const SpoiledFolder folder(on_small_board(name), material);
  const TableId table = folder.id(material);
  const std::string sound = test::read_file(folder.path(table));
  std::mt19937_64 random(1);
  for (int planted = 0; planted < 12;) {
    const Position spoiled = TableIndex(folder.game, table.material).sample(random);
    if (can_capture(folder.game, spoiled)) continue;
    const int shift = 1 + planted++ % 2;
    folder.rewrite(table, [&](const Position& at, Code code) {
      return at == spoiled ? Code{static_cast<std::uint16_t>((code.number + shift) % 3)} : code;
    });
    INFO(name << ' ' << to_fen(folder.game, spoiled));
    CHECK(folder.verify(table, VerifyLevel::deep).wrong_values > 0);
    test::write_file(folder.path(table), sound);
  }
  CHECK(folder.verify(table, VerifyLevel::deep).ok());
}

TEST_CASE("Totals that do not add up to the positions are caught without a probe", "[verify]") {
  const SpoiledFolder folder;
  const TableId table = folder.id("KKvK");
  folder.rewrite(table, [](const Position&, Code code) { return code; }, 1);
  const MaterialReport report = folder.verify(table, VerifyLevel::checksums);
  REQUIRE(has_fault(report, FaultKind::damaged));
  CHECK_THAT(report.faults[0].message, ContainsSubstring("counts 14,881 positions for 14,880"));
}

TEST_CASE("One wrong distance is caught", "[verify]") {
  const SpoiledFolder folder(true);
  const TableId table = folder.id("KKvK", Metric::dtw);
  const Position spoiled = parse_fen(folder.game, "W:WK14,K15:BK32");
  folder.rewrite(table, [&](const Position& at, Code code) {
    return at == spoiled ? Code::of(code.outcome(), code.steps() + 1) : code;
  });
  const MaterialReport report = folder.verify(table, VerifyLevel::deep);
  CHECK(std::ranges::count(report.faults, std::optional(spoiled), &TableFault::position) == 1);
}

TEST_CASE("A ring of false wins, each agreeing with its moves, is caught by the proof alone", "[verify]") {
  const SpoiledFolder folder;
  const TableId table = folder.id("KvK");
  // With one king each, the same side has the opposition for ever. Call the draws with the move wins, and those without
  // it losses.
  folder.rewrite(table, [&](const Position& at, Code code) {
    if (code.outcome() != Outcome::draw) return code;
    return Code::of(has_opposition(folder.game, at) ? Outcome::win : Outcome::loss);
  });
  REQUIRE(folder.verify(table, VerifyLevel::sample).ok());
  const MaterialReport report = folder.verify(table, VerifyLevel::deep);
  CHECK(report.wrong_values > 0);
  CHECK_THAT(report.faults.at(0).message, ContainsSubstring("round in a circle"));
}

TEST_CASE("So is a ring in a crossing of several strips", "[verify][large]") {
  const SpoiledFolder folder(on_small_board("russian"), "KKKvKK");
  const TableId strong = folder.id("KKKvKK");
  const TableId weak = folder.id("KKvKKK");
  // Solve the draws again as if White, with the three kings, won by playing for ever.
  const Tablebase truth(folder.temp.path(), folder.game);
  std::map<Position, Outcome> draws;
  TableIndex(folder.game, strong.material).for_each([&](TableCell, const Position& position) {
    for (const Position& at : {position, position.passed()}) {
      if (can_capture(folder.game, at) || truth.wdl(at) != Outcome::draw) continue;
      draws[at] = at.to_move == Colour::white ? Outcome::win : Outcome::loss;
    }
  });
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto& [position, outcome] : draws) {
      if (outcome == Outcome::draw) continue;
      Outcome best = Outcome::loss;
      for (const Move& move : legal_moves(folder.game, position)) {
        const auto reply = draws.find(play(position, move));
        best = std::max(best, reversed(reply != draws.end() ? reply->second : truth.wdl(play(position, move))));
      }
      changed |= std::exchange(outcome, best) != best;
    }
  }
  for (const TableId table : {strong, weak}) {
    folder.rewrite(table, [&](const Position& at, Code code) {
      const auto spoiled = draws.find(table == strong ? at : turned(folder.game.board(), at));
      return spoiled != draws.end() ? Code::of(spoiled->second) : code;
    });
  }
  const auto false_wins = std::ranges::count_if(draws, [](const auto& entry) { return entry.second == Outcome::win; });
  REQUIRE(false_wins > 0);
  const MaterialReport report = folder.verify(strong, VerifyLevel::deep);
  CHECK(report.wrong_values == static_cast<std::uint64_t>(false_wins));
  CHECK_THAT(report.faults.at(0).message, ContainsSubstring("round in a circle"));
}

TEST_CASE("Ten pieces can be sampled and proved, and so can a set with few a side", "[verify][large]") {
  const SpoiledFolder ten(on_small_board("english"), "KKKKKKKKKvK");
  const auto sampled = [&] {
    return verify_tables({ten.temp.path(), ten.game}, {ten.id("KKKKKKKKKvK").material}, {.level = VerifyLevel::sample})
        .at(0);
  };
  CHECK((sampled().ok() && sampled().positions == 1000));
  CHECK(ten.verify(ten.id("KKKKKKKKKvK"), VerifyLevel::deep).ok());
  ten.rewrite(ten.id("KKKKKKKKKvK"), [](const Position&, Code) { return Code::of(Outcome::loss); });
  CHECK(sampled().wrong_values > 0);

  const SpoiledFolder folder(variant_named("english"), "MMvMM");
  CHECK(folder.run({"--pieces", "4", "--per-side", "2", "--deep", "--sample", "100"}).status == 0);
  CHECK(folder.run({"--pieces", "4", "--deep", "--sample", "100"}).status == 3);
}

TEST_CASE("Missing and damaged files are named", "[verify]") {
  const SpoiledFolder folder;
  CHECK(folder.run({}).status == 0);
  CHECK(folder.run({"--sample", "50"}).status == 0);
  CHECK(folder.run({"--pieces", "4"}).status == 3);
  CHECK(folder.run({"--deep", "--memory", "1K"}).status == 1);

  std::string bytes = test::read_file(folder.path(folder.id("KMvK")));
  bytes.at(170) ^= 1;
  test::write_file(folder.path(folder.id("KMvK")), bytes);
  std::filesystem::remove(folder.path(folder.id("MvM")));
  CHECK(has_fault(folder.verify(folder.id("KMvK"), VerifyLevel::checksums), FaultKind::damaged));
  CHECK_THAT(folder.run({"--deep"}).out, ContainsSubstring("MMvK.wdl cannot be checked without a sound KMvK.wdl"));
  const test::Finished checked = folder.run({"--json"});
  CHECK(checked.status == 3);
  CHECK_THAT(checked.out, ContainsSubstring(R"({"material":"MvM","ok":false)"));
  CHECK_THAT(checked.out, ContainsSubstring(R"({"material":"KKvK","ok":true)"));
  CHECK(test::run_crownhead({"verify"}).status == 3);
}

TEST_CASE("Recorded digests can be compared with", "[verify]") {
  const SpoiledFolder folder;
  const std::string list = (folder.temp.path() / "digests.tsv").string();
  REQUIRE(folder.run({"--deep", "--record", list}).status == 0);
  CHECK_THAT(folder.run({"--against", list}).out, ContainsSubstring("match the list: 16."));
  const auto mode = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(list, mode);
  REQUIRE(folder.run({"--record", list}).status == 0);
  CHECK(std::filesystem::status(list).permissions() == mode);
  test::write_file(list, "something else\n");
  CHECK(folder.run({"--record", list}).status == 1);
  CHECK(test::read_file(list) == "something else\n");
}

}  // namespace
}  // namespace crownhead
