// Probes a table under draw rules whose file is made of any bytes.

#include <cstdlib>
#include <random>

#include "crownhead/notation/rule_file.hpp"
#include "fuzz/no_checksums.hpp"
#include "indexing/table_index.hpp"

namespace crownhead {
namespace {

struct Subject {
  Variant variant;
  DrawRules rules;
  TableId table;
  std::string sound_file;
};

constexpr Material material{{.kings = 1, .men = 1}, {.kings = 1}};

std::filesystem::path folder;
std::vector<Subject> subjects;

std::filesystem::path path_of(const Subject& subject) {
  return table_path(folder, subject.variant, subject.table, subject.rules);
}

void probe_all(const Subject& subject) {
  const Tablebase tables = Tablebase(folder, subject.variant, {.cache_bytes = 0}).under(subject.rules);
  std::ignore = tables.summary(subject.table);
  const TableIndex index(subject.variant, material);
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): an input must do the same on every run
  for (int trial = 0; trial < 40; ++trial) {
    const UsedCounts used{.quiet = trial % 4, .runs = {KingRun{no_square, trial % (subject.rules.king_limit + 1)}}};
    try {
      std::ignore = tables.probe(tables.referee().start(index.sample(random), used));
    } catch (const MissingTable&) {  // NOLINT(bugprone-empty-catch): a capture leads out of the table
    }
  }
  tables.check(subject.table);
}

/// Leaves the rule file's tables of the one material, without their checksums.
void add_subjects(const char* rule_file) {
  const Variant variant = load_variant((folder / rule_file).string());
  const DrawRules rules = *official_draw_rules(variant);
  const std::string plain = without_checksums(folder, variant, {material});
  for (const Metric metric : {Metric::wdl, Metric::dtc}) {
    subjects.push_back(
        {variant, rules, {material, metric}, without_checksums(folder, variant, {material, metric}, rules)});
  }
  std::filesystem::remove_all(variant_folder(folder, variant));
  std::filesystem::create_directories(variant_folder(folder, variant, rules));
  write(table_path(folder, variant, {material}), plain);
}

}  // namespace
}  // namespace crownhead

/// $CROWNHEAD_FUZZ_DIR has a copy of tests/data/format-1-draw-rules, which gets overwritten, and a folder seeds/.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace crownhead;
  const char* const given = std::getenv("CROWNHEAD_FUZZ_DIR");
  if (given == nullptr) throw InvalidInput("start this program with fuzz/run");
  folder = given;
  add_subjects("runs.toml");
  add_subjects("counts.toml");
  for (std::size_t nth = 0; nth < subjects.size(); ++nth) {
    write(path_of(subjects[nth]), subjects[nth].sound_file);
    write(folder / "seeds" / std::to_string(nth), static_cast<char>(nth) + subjects[nth].sound_file);
  }
  for (const Subject& subject : subjects) probe_all(subject);  // throws unless the seeds get past every check
  return 0;
}

/// The first byte picks the file that the others replace.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace crownhead;
  if (size == 0) return 0;
  const Subject& subject = subjects[static_cast<std::uint8_t>(data[0]) % subjects.size()];
  write(path_of(subject), {data + 1, size - 1});
  try {
    probe_all(subject);
  } catch (const CorruptTable&) {  // NOLINT(bugprone-empty-catch): the one right way to fail
  }
  write(path_of(subject), subject.sound_file);
  return 0;
}
