#include "search/prover/kept_work.hpp"

#include "compression/ruled_file.hpp"
#include "search/sealed_bytes.hpp"

namespace crownhead::searching {
namespace {

constexpr std::uint64_t entries_per_batch = 1 << 16;

struct WorkHeader {
  std::array<char, 8> magic{'c', 'h', 'w', 'o', 'r', 'k', '0', '2'};
  std::uint64_t variant = 0;
  std::uint64_t draw_rules = 0;
  std::uint64_t buckets = 0;
  std::uint64_t nodes = 0;
  std::uint64_t milliseconds = 0;
  std::uint64_t tables = 0;
  std::uint64_t entries = 0;
};

WorkHeader header_for(const Referee& referee) {
  return {.variant = referee.variant().fingerprint(), .draw_rules = fingerprint_of(referee.rules())};
}

}  // namespace

void save_work(const std::filesystem::path& path, const Referee& referee, const ProofTable& table,
               std::uint64_t most_bytes, WorkDone done) {
  // Buckets are chosen by a hash, so the first ones tell how the entries of all are spread.
  const std::size_t sampled = std::min<std::size_t>(table.buckets(), 1 << 16);
  std::array<std::uint64_t, ProofTable::ranks> counts{};
  table.for_each(sampled, [&](const ProofTable::Raw& entry) { ++counts[entry.rank()]; });
  const std::uint64_t room = most_bytes / sizeof(ProofTable::Raw) * sampled / table.buckets();
  unsigned least_rank = ProofTable::ranks;
  for (std::uint64_t sum = 0; least_rank > 0 && (sum += counts[least_rank - 1]) <= room;) --least_rank;

  WorkHeader header = header_for(referee);
  header.buckets = table.buckets();
  header.nodes = done.nodes;
  header.milliseconds = static_cast<std::uint64_t>(1000 * done.seconds);
  header.tables = done.tables;
  remove_draft_of(path);
  replace_file(path, [&](const File& file) {
    std::uint64_t end = sealed_size(sizeof header);
    Bytes batch;
    table.for_each(table.buckets(), [&](const ProofTable::Raw& entry) {
      if (entry.rank() < least_rank) return;
      append(batch, entry);
      if (++header.entries % entries_per_batch == 0) end = write_sealed(file, end, std::exchange(batch, {}));
    });
    if (!batch.empty()) write_sealed(file, end, std::exchange(batch, {}));
    append(batch, header);
    write_sealed(file, 0, batch);
  });
}

std::optional<WorkDone> load_work(const std::filesystem::path& path, const Referee& referee, ProofTable& table) {
  const std::optional<File> file = File::open_to_read(path);
  if (!file) return std::nullopt;
  const auto refusal = [&](const char* fault) {
    return CorruptTable(path.string() + ' ' + fault + "; delete it, and the search starts afresh");
  };
  std::uint64_t offset = 0;
  const auto read_next = [&](std::size_t size) {
    std::optional<Bytes> bytes = read_sealed(*file, std::exchange(offset, offset + sealed_size(size)), size);
    if (!bytes) throw refusal("is damaged");
    return std::move(*bytes);
  };
  const auto header = ByteReader(read_next(sizeof(WorkHeader))).read<WorkHeader>();
  const WorkHeader expected = header_for(referee);
  if (header.magic != expected.magic || header.variant != expected.variant ||
      header.draw_rules != expected.draw_rules || header.buckets == 0 || header.buckets > ProofTable::most_buckets) {
    throw refusal("is the work of another game or version");
  }
  for (std::uint64_t left = header.entries; left > 0;) {
    std::uint64_t count = std::min(left, entries_per_batch);
    const Bytes batch = read_next(count * sizeof(ProofTable::Raw));
    for (ByteReader reader(batch); count > 0; --count, --left)
      table.adopt(reader.read<ProofTable::Raw>(), header.buckets);
  }
  return WorkDone{header.nodes, static_cast<double>(header.milliseconds) / 1000, header.tables};
}

}  // namespace crownhead::searching
