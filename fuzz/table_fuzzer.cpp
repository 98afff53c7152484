// Probes a table file made of any bytes. Checksums would turn nearly every input away at the door, so this program
// has its own checksum() in place of the library's, which is always 0, and zeroes those of real tables for its seeds.

#include <xxhash.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "crownhead/compression/bytes.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"

namespace crownhead {
namespace {

std::vector<std::uint64_t>* true_checksums = nullptr;  // collected while the seeds are made
std::filesystem::path folder;
std::array<std::string, 2> sound_files;

constexpr Material material{{.kings = 2}, {.kings = 1}};
constexpr std::array metrics{Metric::wdl, Metric::dtw};

const Variant& english() {
  static const Variant variant = variant_named("english");
  return variant;
}

void write(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string without_checksums(TableId table) {
  std::vector<std::uint64_t> checksums;
  true_checksums = &checksums;
  Tablebase(folder, english()).check(table);
  true_checksums = nullptr;
  std::ifstream file(table_path(folder, english(), table), std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  for (const std::uint64_t sum : checksums) {
    const std::size_t at = bytes.find(std::string_view(reinterpret_cast<const char*>(&sum), sizeof sum));
    if (at != std::string::npos) bytes.replace(at, sizeof sum, sizeof sum, '\0');
  }
  return bytes;
}

void probe_all(Metric metric) {
  const Tablebase tables(folder, english(), {.cache_bytes = 0});
  std::ignore = tables.summary({material, metric});
  for (int square = 4; square < 24; ++square) {
    const Army two{.kings = SquareSet(Square::at(0)).with(Square::at(square / 2))};
    try {
      std::ignore = tables.probe({two, {.kings = SquareSet(Square::at(square + 8))}});
    } catch (const MissingTable&) {  // NOLINT(bugprone-empty-catch): a capture leads out of the table
    }
  }
  tables.check({material, metric});
}

}  // namespace

std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed) {
  if (true_checksums == nullptr) return 0;
  return true_checksums->emplace_back(XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

}  // namespace crownhead

/// $CROWNHEAD_FUZZ_DIR has english/KKvK.wdl and .dtw, which get overwritten, and a folder seeds/.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace crownhead;
  const char* const given = std::getenv("CROWNHEAD_FUZZ_DIR");
  if (given == nullptr) throw InvalidInput("start this program with fuzz/run");
  folder = given;
  for (std::size_t i = 0; i < metrics.size(); ++i) sound_files[i] = without_checksums({material, metrics[i]});
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    write(table_path(folder, english(), {material, metrics[i]}), sound_files[i]);
    write(folder / "seeds" / name_of(metrics[i]), static_cast<char>(i) + sound_files[i]);
  }
  for (const Metric metric : metrics) probe_all(metric);  // throws unless the seeds get past every check
  return 0;
}

/// The first byte picks the file that the others replace.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace crownhead;
  if (size == 0) return 0;
  const std::size_t picked = data[0] & 1;
  const std::filesystem::path path = table_path(folder, english(), {material, metrics[picked]});
  write(path, {data + 1, size - 1});
  try {
    probe_all(metrics[picked]);
  } catch (const CorruptTable&) {  // NOLINT(bugprone-empty-catch): the one right way to fail
  }
  write(path, sound_files[picked]);
  return 0;
}
