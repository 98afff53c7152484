// Probes a table file made of any bytes.

#include <array>
#include <cstdlib>

#include "compression/block_reader.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "fuzz/no_checksums.hpp"
#include "indexing/stored_cells.hpp"

namespace crownhead {
namespace {

std::filesystem::path folder;
std::array<std::string, 6> sound_files;  // each metric in format 2, then in formats 1 and 3

constexpr Material material{{.kings = 1}, {.kings = 2}};  // it has losses, and so learned blocks
constexpr std::array metrics{Metric::wdl, Metric::dtw};

const Variant& english() {
  static const Variant variant = variant_named("english");
  return variant;
}

void probe_all(Metric metric) {
  const Tablebase tables(folder, english(), {.cache_bytes = 0});
  std::ignore = tables.summary({material, metric});
  // Enough probes for some to be read in place and the later ones from decoded pages.
  for (int trial = 0; trial < 60; ++trial) {
    const int square = 4 + trial % 20;
    const Army two{.kings = SquareSet(Square::at(trial / 20 % 2)).with(Square::at(square / 2))};
    try {
      std::ignore = tables.probe(Position{two, {.kings = SquareSet(Square::at(square + 8))}, Colour::black});
    } catch (const MissingTable&) {  // NOLINT(bugprone-empty-catch): a capture leads out of the table
    }
  }
  const TableId id{material, metric};
  const BlockReader reader(*File::open_to_read(table_path(folder, english(), id)), english(), id,
                           {english(), material});
  std::ignore =
      reader.decode(reader.read(0), 0,
                    stored_cells(english(), reader.index(), reader.grid().rows_of(0), reader.grid().columns_of(0)));
  tables.check({material, metric});
}

}  // namespace
}  // namespace crownhead

/// $CROWNHEAD_FUZZ_DIR has english/KvKK.wdl and .dtw, which get overwritten, the same in format-1/ and format-3/, and a
/// folder seeds/.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace crownhead;
  const char* const given = std::getenv("CROWNHEAD_FUZZ_DIR");
  if (given == nullptr) throw InvalidInput("start this program with fuzz/run");
  folder = given;
  const auto path_of = [](std::size_t nth) { return table_path(folder, english(), {material, metrics[nth % 2]}); };
  for (std::size_t nth = 0; nth < sound_files.size(); ++nth) {
    if (nth >= 2)
      std::filesystem::rename(folder / (nth < 4 ? "format-1" : "format-3") / path_of(nth).filename(), path_of(nth));
    sound_files[nth] = without_checksums(folder, english(), {material, metrics[nth % 2]});
    write(folder / "seeds" / std::to_string(nth), static_cast<char>(nth) + sound_files[nth]);
  }
  for (const std::size_t first : {4, 2, 0}) {
    for (const std::size_t nth : {first, first + 1}) write(path_of(nth), sound_files[nth]);
    for (const Metric metric : metrics) probe_all(metric);  // throws unless the seeds get past every check
  }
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
