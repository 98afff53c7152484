#include <atomic>
#include <random>
#include <thread>

#include "crownhead/platform/parallel.hpp"
#include "generator/solver/solved_tables.hpp"
#include "generator/storage/paged_sheet.hpp"
#include "platform/thread.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// A sheet of 9 MiB in a workspace of 4, each of whose blocks is filled with its number.
struct TightSheet {
  static constexpr std::size_t block_bytes = 32 << 10;

  explicit TightSheet(std::uint64_t spare_disk) : pager(workspace, folder.path(), spare_disk) {}

  /// Reads every block on four threads, and says how many had to be made.
  int read_all() {
    made = 0;
    std::atomic<int> wrong = 0;
    with_threads(4, [&] {
      parallel_for(grid.block_count(), [&](std::size_t block) {
        Pager::Lease lease(pager);
        const std::span bytes(lease.block(*sheet, block), block_bytes);
        wrong += bytes.front() == block % 251 && bytes.back() == block % 251 ? 0 : 1;
      });
    });
    CHECK(wrong == 0);
    CHECK(workspace.in_use() <= workspace.limit());
    return made;
  }

  TempFolder folder;
  Variant english = variant_named("english");
  BlockGrid grid{TableIndex(english, parse_material(english, "KKMvKKK"))};
  Workspace workspace{4 << 20};
  Pager pager;
  std::atomic<int> made = 0;
  std::shared_ptr<PagedSheet> sheet =
      std::make_shared<PagedSheet>(pager, grid, block_bytes, 1, [this](PagedSheet& own, TableCell cell) {
        ++made;
        own.store(cell, [&](std::span<std::uint8_t> bytes) { std::ranges::fill(bytes, grid.block_of(cell) % 251); });
      });
};

}  // namespace

TEST_CASE("Blocks that leave the memory come back from the disk, or are made again if it has no room", "[generator]") {
  const bool spare_disk = GENERATE(false, true);
  const bool in_use = GENERATE(false, true);
  TightSheet tight(spare_disk ? 1 << 30 : 0);
  std::optional<PagedSheet::Use> use;
  if (in_use) use.emplace(tight.sheet);
  const auto count = static_cast<int>(tight.grid.block_count());
  REQUIRE(count * TightSheet::block_bytes > 2 * tight.workspace.limit());
  CHECK(tight.read_all() >= count);
  const int again = tight.read_all();
  CHECK((spare_disk || in_use ? again == 0 : again >= count / 2));
  CHECK(std::filesystem::is_empty(tight.folder.path()));

  tight.sheet->release({0, 1024}, {0, 512});
  CHECK(tight.read_all() >= 2);
}

TEST_CASE("An allocation in a large, full workspace evicts little more than it needs", "[generator][large]") {
  constexpr std::size_t megabyte = 1 << 20;
  Workspace workspace(2048 * megabyte);
  std::vector<std::unique_ptr<Buffer>> slabs(1024);
  for (auto& slab : slabs) slab = std::make_unique<Buffer>(workspace, 2 * megabyte);
  std::size_t evicted = 0;
  workspace.page_with([&] {
    slabs.at(2 * evicted++).reset();  // every other one, so that no long run comes of them
    return true;
  });
  const Buffer wanted(workspace, 8 * megabyte);
  CHECK(evicted >= 4);
  CHECK(evicted <= 24);
}

TEST_CASE("A scratch file does not give back other bytes than it was given", "[generator]") {
  const TempFolder folder;
  ScratchFile file(folder.path());
  const ScratchFile::Receipt receipt = file.write(Bytes{1, 2, 3}, {});
  Bytes block(3);
  file.read(receipt, block);
  CHECK(block == Bytes{1, 2, 3});
  std::ignore = file.write(Bytes{1, 2, 4}, receipt);
  CHECK_THROWS_WITH(file.read(receipt, block), ContainsSubstring("damaged"));
  CHECK_THROWS_AS(file.read({12, receipt.size, receipt.check}, block), StorageError);
}

TEST_CASE("A scratch file compresses a block only if that makes it smaller", "[generator]") {
  const TempFolder folder;
  Bytes noise(8192);
  std::ranges::generate(noise, std::minstd_rand(1));
  const Bytes even(noise.size(), 7);
  ScratchFile file(folder.path());
  const ScratchFile::Receipt of_noise = file.write_compressed(noise);
  const ScratchFile::Receipt of_even = file.write_compressed(even);
  CHECK(of_noise.size == noise.size());
  CHECK(of_even.size < 100);
  Bytes block(noise.size());
  file.read(of_noise, block);
  CHECK(block == noise);
  file.forget(of_noise);
  file.read(of_even, block);
  CHECK(block == even);
}

TEST_CASE("A scratch file uses the room of forgotten blocks again, and spares the others", "[generator]") {
  const TempFolder folder;
  ScratchFile file(folder.path());
  std::mt19937 random(2);
  constexpr std::size_t largest = 100'000;
  std::vector<std::pair<ScratchFile::Receipt, Bytes>> held;
  for (int round = 0; round < (sanitized ? 300 : 2'000); ++round) {
    Bytes block(1 + random() % largest, static_cast<std::uint8_t>(round + 1));
    const ScratchFile::Receipt receipt = file.write(block, {});
    REQUIRE(receipt.offset < 100 * largest);
    held.emplace_back(receipt, std::move(block));
    if (held.size() < 100) continue;
    std::ranges::shuffle(held, random);
    for (const std::size_t left = random() % 100; held.size() > left; held.pop_back()) {
      Bytes read(held.back().second.size());
      file.read(held.back().first, read);
      REQUIRE((read == held.back().second));
      file.forget(held.back().first);
    }
  }
}

// With two sheets for one table, a pair would keep its results in one and look for them in the other.
TEST_CASE("A sheet that is being taken into use is not dropped by a job that ends meanwhile", "[generator]") {
  const Variant english = variant_named("english");
  const GenerateOptions options;
  BuildContext build({}, english, options, {std::uint64_t{1} << 30});
  SolvedTables& solved = build.solved();
  const Material material = parse_material(english, "MvM");
  const StopSource stop;
  const Thread ending_jobs([&] {
    while (!stop.stop_requested()) solved.shelf().drop_unread();
  });
  int replaced = 0;
  for (int round = 0; round < (sanitized ? 2'000 : 200'000); ++round) {
    const std::shared_ptr<PagedSheet> sheet = solved.sheet(material);
    replaced += solved.sheet(material) != sheet ? 1 : 0;
  }
  stop.request_stop();
  CHECK(replaced == 0);
}

TEST_CASE("A block that is not solved yet is not read as a draw", "[generator]") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  const Material material = parse_material(english, "KvK");
  std::filesystem::create_directory(folder.path() / "english");
  Journal journal = Journal::try_lock(folder.path(), english, {material}).value();
  journal.resume(0, {2, 2});
  journal.finish_patch(0, std::array{PatchOutput{material, {}, {{0, journal.store({})}}}});
  CHECK(journal.read_block(material, 0).uniform == Code::of(Outcome::draw));
  CHECK_THROWS_AS(journal.read_block(material, 1), std::logic_error);
}

}  // namespace crownhead::test
