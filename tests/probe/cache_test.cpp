#include <random>
#include <thread>

#include "crownhead/generator/generate.hpp"
#include "indexing/table_index.hpp"
#include "platform/thread.hpp"
#include "probe/page_cache.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

std::vector<Position> sampled(const Tablebase& tablebase, int each) {
  std::mt19937_64 random(9);
  std::vector<Position> positions;
  for (const Material material : tablebase.materials()) {
    const TableIndex index(tablebase.variant(), material);
    for (int nth = 0; nth < each; ++nth) positions.push_back(index.sample(random));
  }
  return positions;
}

/// Four pieces, for files of many pages, in a folder of their own.
struct OwnTables {
  Variant variant = variant_named("english");
  Request request{{parse_material(variant, "KKvKM")}};
  Tablebase sound = shared_tables(variant, request);
  TempFolder folder;

  OwnTables() { generate(make_plan(folder.path(), variant, request)); }
};

}  // namespace

TEST_CASE("After a preload, memory alone answers everything, in any format", "[probe]") {
  const auto [format, name] =
      GENERATE(std::pair("format-3", "english"), std::pair("format-2", "english"), std::pair("format-2", "russian"),
               std::pair("format-1", "english"), std::pair("format-1", "russian"));
  if (sanitized && name == std::string("russian")) return;
  const Variant variant = variant_named(name);
  const Tablebase reference(source_folder() / "tests/data" / format, variant);
  const Tablebase tablebase(reference.folder(), variant, {.cache_bytes = 8 << 20});
  const std::vector<Position> positions = sampled(reference, 100);
  tablebase.preload(3);
  CHECK_FALSE(tablebase.cached_wdl(parse_fen(variant, "W:WK1,K2:BK29,K31")).has_value());
  tablebase.preload(4);
  const ProbeCounters before = tablebase.counters();
  for (const Position& position : positions) REQUIRE(tablebase.cached_wdl(position) == reference.wdl(position));
  const ProbeCounters after = tablebase.counters();
  CHECK(before.reads > 0);
  CHECK(after.reads == before.reads);
  CHECK(after.probes - before.probes == positions.size());
  CHECK(after.hits == positions.size());
}

TEST_CASE("A preload that does not fit says what would, and nothing exceeds the cache", "[probe][large]") {
  const Variant english = variant_named("english");
  const Tablebase roomy = shared_tables(english, 5);
  const Tablebase small(roomy.folder(), english, {.cache_bytes = 1 << 20});
  std::string message;
  try {
    small.preload(5);
  } catch (const LimitExceeded& fault) {
    message = fault.what();
  }
  REQUIRE_THAT(message, ContainsSubstring(" bytes"));
  const std::size_t needed = std::stoull(message.substr(message.find('(') + 1));
  CHECK_THROWS_AS(Tablebase(roomy.folder(), english, {.cache_bytes = needed - 1}).preload(5), LimitExceeded);

  const Tablebase exact(roomy.folder(), english, {.cache_bytes = needed});
  exact.preload(5);
  for (const Position& position : sampled(roomy, 2000)) {
    if (position.piece_count() > 5) continue;
    const Outcome outcome = roomy.wdl(position);
    if (small.wdl(position) != outcome || exact.cached_wdl(position) != outcome) FAIL(to_fen(english, position));
  }
  CHECK(small.counters().bytes_held <= 1 << 20);
  CHECK(small.counters().bytes_held > 1 << 19);
  CHECK(exact.counters().bytes_held <= needed);
}

TEST_CASE("Counters add up over threads that come and go, and a batch equals its single probes", "[probe]") {
  const Tablebase tablebase(source_folder() / "tests/data/format-2", variant_named("english"));
  std::vector<Position> positions = sampled(tablebase, 5);
  positions.push_back(parse_fen(tablebase.variant(), "W:W21,22,23:B1,2,3"));
  std::vector<std::optional<Outcome>> expected;
  std::ranges::transform(positions, std::back_inserter(expected),
                         [&](const Position& one) { return tablebase.find_wdl(one); });
  CHECK(tablebase.counters().hits < positions.size() - 1);
  std::atomic<int> wrong = 0;
  constexpr int rounds = 50;
  for (int round = 0; round < rounds; ++round) {
    std::array<std::optional<Thread>, 3> threads;
    for (auto& thread : threads)
      thread.emplace([&] { wrong += tablebase.find_each_wdl(positions) == expected ? 0 : 1; });
  }
  CHECK(wrong == 0);
  CHECK(tablebase.counters().probes == (3 * rounds + 1) * positions.size());
}

TEST_CASE("A file that is replaced while in use is opened again", "[probe]") {
  OwnTables tables;
  const Tablebase tablebase(tables.folder.path(), tables.variant, {.max_open_files = 1});
  for (const bool compact : {true, false}) {
    for (const Material material : tablebase.materials()) REQUIRE(tablebase.has({material}));
    tables.request.compact = compact;
    tables.request.standard = !compact;
    generate(make_plan(tables.folder.path(), tables.variant, tables.request));
    for (const Position& position : sampled(tablebase, 20))
      REQUIRE(tablebase.wdl(position) == tables.sound.wdl(position));
    CHECK(tablebase.summary({tables.request.materials[0]}).compact == compact);
  }
}

TEST_CASE("A file that is cut or changed while in use gives an error, and never a wrong value", "[probe]") {
  const OwnTables tables;
  const bool cut = GENERATE(true, false);
  const Tablebase tablebase(tables.folder.path(), tables.variant);
  const std::vector<Position> positions = sampled(tablebase, 100);
  for (const Material material : tablebase.materials()) REQUIRE(tablebase.has({material}));
  const std::filesystem::path file = tables.folder.path() / "english/KKvKM.wdl";
  std::string contents = read_file(file);
  REQUIRE(contents.size() > 8192);
  contents[5000] ^= 4;
  write_file(file, cut ? contents.substr(0, 4096) : contents);
  int errors = 0;
  for (const Position& position : positions) {
    try {
      REQUIRE_FALSE(tablebase.cached_wdl(position).value_or(tables.sound.wdl(position)) != tables.sound.wdl(position));
      const Outcome outcome = tablebase.wdl(position);
      REQUIRE(outcome == tables.sound.wdl(position));
    } catch (const CorruptTable&) {
      ++errors;
    }
  }
  CHECK(errors > 0);
}

TEST_CASE("Readers of the page cache never get another page's words, nor miss a pinned page", "[probe]") {
  PageCache cache(0);
  const PageKey first = cache.new_keys(2000);
  const auto store = [&](std::uint64_t number, PageCache::Keep keep) {
    cache.store(first + number, std::vector(PageCache::page_words, number), keep);
  };
  constexpr std::uint64_t pinned = 80;
  REQUIRE(cache.make_room_for_good(pinned));
  for (std::uint64_t number = 0; number < pinned; ++number) store(number, PageCache::Keep::for_good);
  std::atomic<int> wrong = 0;
  {
    std::array<std::optional<Thread>, 4> threads;
    for (unsigned seed = 0; auto& thread : threads) {
      thread.emplace([&, random = std::mt19937_64(++seed)]() mutable {
        std::array<std::uint64_t, PageCache::page_words> words{};
        for (int round = 0; round < (sanitized ? 400 : 40'000); ++round) {
          const std::uint64_t number = random() % 600;
          const bool held = cache.read(first + number, 0, words);
          if (held ? std::ranges::count(words, number) != PageCache::page_words : number < pinned) ++wrong;
          if (!held) store(number, PageCache::Keep::while_used);
        }
      });
    }
  }
  CHECK(wrong == 0);
}

}  // namespace crownhead::test
