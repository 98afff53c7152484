#include <atomic>
#include <random>
#include <thread>

#include "compression/bytes.hpp"
#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/probe/best_play.hpp"
#include "platform/thread.hpp"
#include "tests/support/reference_solver.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

const Variant& english() {
  static const Variant variant = variant_named("english");
  return variant;
}

Position at(const char* fen) { return parse_fen(english(), fen); }

std::size_t open_files() {
  const std::filesystem::directory_iterator files("/proc/self/fd");
  return std::distance(begin(files), end(files));
}

/// KvK and KKvK in a folder of their own, to be damaged.
struct SmallTables {
  TempFolder folder;
  std::filesystem::path file = folder.path() / "english/KvKK.wdl";

  SmallTables() { generate(make_plan(folder.path(), english(), {{parse_material(english(), "KKvK")}})); }
  [[nodiscard]] Outcome probe() const { return Tablebase(folder.path(), english()).wdl(at("W:WK1:BK30,K32")); }
};

}  // namespace

TEST_CASE("A probe answers forced captures and finished games", "[probe]") {
  const Tablebase tablebase = shared_tables(english(), 3, true);
  CHECK(tablebase.probe(at("W:W22:B18,11")) == Value{Outcome::win, Plies{1}, Plies{1}});
  CHECK(tablebase.probe(at("W:W:BK11")) == Value{Outcome::loss, Plies{0}, Plies{0}});
  CHECK(tablebase.probe(at("B:W:BK11")) == Value{Outcome::win, Plies{1}, Plies{1}});
  CHECK(tablebase.probe(at("B:W32:B28")) == Value{Outcome::loss, Plies{0}, Plies{0}});
  CHECK(tablebase.wdl(at("W:W22:B18,11")) == tablebase.wdl(turned(english().board(), at("W:W22:B18,11"))));
}

TEST_CASE("An illegal position is refused with its cause", "[probe]") {
  const Tablebase tablebase = shared_tables(english(), 2);
  const SquareSet corner(Square{0});
  CHECK_THROWS_WITH(tablebase.wdl({{corner, {}}, {{}, corner}}), ContainsSubstring("two pieces on a square: 29"));
  CHECK_THROWS_WITH(tablebase.wdl({{{}, SquareSet(Square{9})}, {corner, {}}}), ContainsSubstring("crowning row"));
  CHECK_THROWS_WITH(tablebase.wdl({{corner, {}}, {{}, SquareSet(Square{40})}}), ContainsSubstring("off the board"));
  CHECK_THROWS_WITH(tablebase.wdl(Position{}), ContainsSubstring("no pieces"));
  CHECK_FALSE(tablebase.cached_wdl(Position{}).has_value());
  CHECK_THROWS_AS(tablebase.wdl(english().start()), LimitExceeded);
  CHECK_FALSE(tablebase.find_wdl(english().start()).has_value());
}

TEST_CASE("The library never generates, and finds new tables after a refresh", "[probe]") {
  const TempFolder folder;
  const Tablebase tablebase(folder.path(), english());
  CHECK_THROWS_WITH(tablebase.wdl(at("W:WK1:BK32")), ContainsSubstring("KvK.wdl is missing;") &&
                                                         ContainsSubstring("build it with: crownhead generate KvK"));
  CHECK(std::filesystem::is_empty(folder.path()));
  generate(make_plan(folder.path(), english(), {materials_up_to(english(), 2)}));
  tablebase.refresh();
  CHECK(tablebase.probe(at("W:WK1:BK32")) == Value{Outcome::draw});
}

TEST_CASE("A refresh that may be skipped is skipped only within its time", "[probe]") {
  const TempFolder folder;
  const Tablebase tablebase(folder.path(), english());
  const std::uint32_t first = tablebase.revision();
  tablebase.refresh(std::chrono::hours(1));
  CHECK(tablebase.revision() == first);
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  tablebase.refresh(std::chrono::seconds(1));
  CHECK(tablebase.revision() != first);
}

TEST_CASE("A distance that rests on a missing table is unknown", "[probe]") {
  const TempFolder folder;
  const std::uint64_t most_with_wins = GENERATE(0, 1 << 21);
  if (sanitized && most_with_wins != 0) return;
  generate(make_plan(folder.path(), english(), {{parse_material(english(), "KKvKM")}, true}),
           {.most_positions_with_wins = most_with_wins});
  const Position position = at("W:WK3,K13:B9,K17");
  CHECK(Tablebase(folder.path(), english()).probe(position).dtw == Plies{5});
  for (const char* file : {"english/MvKK.dtw", "english/MvKK.wdl"}) {
    std::filesystem::remove(folder.path() / file);
    const Tablebase tablebase(folder.path(), english());
    if (tablebase.find_wdl(position)) CHECK_FALSE(tablebase.probe(position).dtw.has_value());
  }
}

TEST_CASE("A cache-only probe knows just what was read before", "[probe]") {
  const Tablebase tablebase = shared_tables(english(), {{parse_material(english(), "KKvKM")}});
  const Position first_position = at("W:WK19,K23:B12,K28");
  CHECK_FALSE(tablebase.cached_wdl(first_position).has_value());
  CHECK(tablebase.wdl(first_position) == Outcome::win);
  CHECK(tablebase.cached_wdl(first_position) == Outcome::win);
}

TEST_CASE("Many threads get the right values from a tiny cache and two file handles", "[probe]") {
  const Tablebase roomy = shared_tables(english(), {{parse_material(english(), sanitized ? "KKvKM" : "KMMvKM")}, true});
  const std::vector<Material> materials = roomy.materials(Metric::dtw);
  std::mt19937_64 random(7);
  std::vector<std::pair<Position, Value>> cases;
  for (int i = 0; i < (sanitized ? 60 : 600); ++i) {
    const Position position = TableIndex(english(), materials[materials.size() - 1 - random() % 6]).sample(random);
    cases.emplace_back(position, roomy.probe(position));
  }
  const std::size_t handles_before = open_files();
  const Tablebase tiny(roomy.folder(), english(), {.cache_bytes = 0, .max_open_files = 2});
  std::atomic<int> wrong = 0;
  {
    std::vector<Thread> threads;
    threads.reserve(4);
    for (std::size_t stride : {1, 7, 11, 13}) {
      threads.emplace_back([&, stride] {
        for (std::size_t i = 0; i < cases.size(); ++i) {
          const auto& [position, value] = cases[i * stride % cases.size()];
          if (tiny.probe(position) != value || tiny.cached_wdl(position).value_or(value.wdl) != value.wdl) ++wrong;
        }
      });
    }
  }
  CHECK(wrong == 0);
  CHECK(open_files() <= handles_before + 2);
}

TEST_CASE("Any changed byte and any cut is noticed", "[probe]") {
  const SmallTables tables;
  const std::string whole = read_file(tables.file);
  for (std::size_t place = 0; place < whole.size(); place += sanitized ? 17 : 1) {
    std::string changed = whole;
    changed[place] ^= static_cast<char>(1 << place % 8);
    for (const std::string& contents : {changed, whole.substr(0, place)}) {
      write_file(tables.file, contents);
      const bool raises_version = contents == changed && (changed[8] > 3 || changed[9] != 0);
      REQUIRE_THROWS_WITH(tables.probe(),
                          ContainsSubstring("KvKK.wdl") &&
                              ContainsSubstring(raises_version ? "upgrade crownhead" : "generate it again"));
    }
  }
}

TEST_CASE("A renamed, foreign or too new file is refused by name", "[probe]") {
  const SmallTables tables;
  SECTION("renamed") {
    std::filesystem::rename(tables.folder.path() / "english/KKvK.wdl", tables.file);
    CHECK_THROWS_WITH(tables.probe(), ContainsSubstring("KvKK.wdl holds KKvK.wdl"));
  }
  SECTION("of another variant") {
    std::filesystem::rename(tables.folder.path() / "english", tables.folder.path() / "pool");
    const Variant pool = variant_named("pool");
    CHECK_THROWS_WITH(Tablebase(tables.folder.path(), pool).wdl(at("W:WK1:BK29")), ContainsSubstring("other rules"));
    CHECK_THROWS_AS(make_plan(tables.folder.path(), pool, {materials_up_to(pool, 2)}), CorruptTable);
  }
  SECTION("too new") {
    std::string contents = read_file(tables.file);
    contents[8] = 4;
    write_file(tables.file, contents);
    CHECK_THROWS_WITH(tables.probe(), ContainsSubstring("version 4") && ContainsSubstring("upgrade"));
  }
}

TEST_CASE("Tables in every released format open whole", "[probe]") {
  const std::filesystem::path folder = source_folder() / "tests/data" / GENERATE("format-1", "format-2", "format-3");
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const Variant variant = variant_named(entry.path().filename().string());
    const Tablebase tablebase(folder, variant);
    ReferenceSolver reference(variant);
    REQUIRE_FALSE(tablebase.materials().empty());
    for (const Material material : tablebase.materials()) {
      if (sanitized && material.piece_count() > 2) continue;
      reference.solve(material);
      const bool with_distances = tablebase.has({material, Metric::dtw});
      int wrong = 0;
      TableIndex(variant, material).for_each([&](TableCell, const Position& position) {
        const Value value = reference.value(position);
        wrong += (with_distances ? tablebase.probe(position) == value : tablebase.wdl(position) == value.wdl) ? 0 : 1;
      });
      INFO(variant.name() << ' ' << name_of(material));
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("Moves come best first, and an only move is marked", "[probe]") {
  const Tablebase tablebase = shared_tables(english(), 3, true);
  const Position position = at("W:WK14:B5");
  const std::vector<RatedMove> moves = rated_moves(tablebase, position);
  REQUIRE(moves.size() == 4);
  CHECK(std::ranges::is_sorted(moves, std::greater{}, [](const RatedMove& rated) { return rated.value.wdl; }));
  CHECK(moves[0].value == tablebase.probe(position));

  std::mt19937_64 random(8);
  const TableIndex index(english(), {{1, 0}, {0, 1}});
  int only_moves = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<RatedMove> rated = rated_moves(tablebase, index.sample(random));
    if (rated.size() < 2) continue;
    const auto as_good = std::ranges::count(rated, rated[0].value.wdl, [](const RatedMove& m) { return m.value.wdl; });
    REQUIRE(rated[0].only_move == (as_good == 1));
    only_moves += rated[0].only_move ? 1 : 0;
  }
  CHECK(only_moves > 0);
}

TEST_CASE("A line says when the official move count would draw it", "[probe]") {
  const Variant impatient("english", english().rules(), english().customs(),
                          {.draw_rules = std::make_shared<const DrawRules>(DrawRules{"official", 10})});
  const Tablebase usual = shared_tables(english(), 3, true);
  const Position longest = usual.summary({{{2, 0}, {1, 0}}, Metric::dtc}).longest_win->position;
  CHECK_FALSE(best_line(usual, longest).drawn_by_rule_at.has_value());
  CHECK(best_line(Tablebase(usual.folder(), impatient), longest).drawn_by_rule_at == Plies{10});
}

}  // namespace crownhead::test
