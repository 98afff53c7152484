#include "crownhead/probe/tablebase.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compression/packed/packed_file.hpp"
#include "compression/paged/paged_file.hpp"
#include "crownhead/notation/fen.hpp"
#include "indexing/first_dtc.hpp"
#include "probe/generate_command.hpp"
#include "probe/prober.hpp"

namespace crownhead {
namespace {

std::string missing_text(const std::filesystem::path& folder, const Variant& variant, TableId missing) {
  const std::filesystem::path path = table_path(folder, variant, missing);
  std::error_code fault;
  const bool outdated = missing.metric == Metric::dtc && dtc_differs_from_format_1(variant, missing.material) &&
                        std::filesystem::exists(path, fault);
  return fmt::format("{} {}; if there is room (--dry-run tells the cost), build it with: {}", path.string(),
                     outdated ? "is outdated, as it ends the count at a man's sideways step" : "is missing",
                     generate_command(folder, variant, {&missing, 1}));
}

void check_pages(const File& file, const TableFile& table) {
  constexpr std::uint64_t at_once = 256;
  Bytes pages(at_once * page_bytes);
  for (std::uint64_t first = 0; first < PagedFile::page_count(table); first += at_once) {
    PagedFile(file, table).read_pages(first, pages);
  }
}

}  // namespace

MissingTable::MissingTable(const std::filesystem::path& folder, const Variant& variant, TableId missing)
    : StorageError(missing_text(folder, variant, missing)), table(missing) {}

Tablebase::Tablebase(std::filesystem::path folder, Variant variant, const TablebaseOptions& options)
    : prober_(std::make_unique<Prober>(std::move(folder), std::move(variant), options)) {}
Tablebase::Tablebase(Tablebase&&) noexcept = default;
Tablebase& Tablebase::operator=(Tablebase&&) noexcept = default;
Tablebase::~Tablebase() = default;

const Variant& Tablebase::variant() const { return prober_->variant(); }
const std::filesystem::path& Tablebase::folder() const { return prober_->tables().folder(); }

Outcome Tablebase::wdl(const Position& position) const {
  if (!variant().allows(position)) require_legal(variant(), position);
  return *prober_->counted_wdl(position, Effort::insist);
}

std::optional<Outcome> Tablebase::find_wdl(const Position& position) const {
  if (!variant().allows(position)) require_legal(variant(), position);
  return prober_->counted_wdl(position, Effort::read_files);
}

std::vector<std::optional<Outcome>> Tablebase::find_each_wdl(std::span<const Position> positions) const {
  for (const Position& position : positions) {
    if (!variant().allows(position)) require_legal(variant(), position);
  }
  std::vector<std::optional<Outcome>> outcomes(positions.size());
  prober_->wdl(positions, outcomes, Effort::read_files);
  return outcomes;
}

std::optional<Outcome> Tablebase::cached_wdl(const Position& position) const {
  return variant().allows(position) ? prober_->counted_wdl(position, Effort::memory_only) : std::nullopt;
}

std::optional<Plies> Tablebase::distance(const Position& position, Metric metric) const {
  if (metric == Metric::wdl) throw InvalidInput("wdl is not a distance; ask for dtw or dtc");
  const Value value = prober_->value(position, metric == Metric::dtw, metric == Metric::dtc);
  return metric == Metric::dtw ? value.dtw : value.dtc;
}

Value Tablebase::probe(const Position& position) const { return prober_->value(position, true, true); }

bool Tablebase::has(TableId table) const {
  const auto is_side = [](Force force) { return force.kings >= 0 && force.men >= 0 && force.size() > 0; };
  return is_side(table.material.mover) && is_side(table.material.waiter) &&
         prober_->table(table, Effort::read_files) != nullptr;
}

std::vector<Material> Tablebase::materials(Metric metric) const { return materials_in(folder(), variant(), metric); }

TableSummary Tablebase::summary(TableId table) const {
  require_indexable(variant(), table.material);
  prober_->tables().close_if_replaced(table);
  return prober_->table(table, Effort::insist)->summary();
}

void Tablebase::check(TableId table) const {
  require_indexable(variant(), table.material);
  const OpenTable& open = *prober_->table(table, Effort::insist);
  const std::optional<File> file = File::open_to_read(open.file().path());
  if (!file) throw MissingTable(folder(), variant(), table);
  const TableFile contents(*file, variant(), table);
  if (contents.header().is_paged()) return check_pages(*file, contents);
  const PackedDirectory directory(*file, contents);
  for (std::uint64_t block = 0; block < contents.block_count(); ++block) {
    std::ignore = read_packed_block(*file, contents, block, directory.entries()[block], directory.entries()[block + 1]);
  }
}

void Tablebase::preload(int pieces) const {
  if (pieces < 0) throw InvalidInput(fmt::format("cannot preload the tables of {} pieces", pieces));
  std::vector<Material> wanted = materials();
  std::erase_if(wanted, [&](Material material) { return material.piece_count() > pieces; });
  refresh();
  Visit visit{Effort::read_files};
  prober_->tables().preload(wanted, visit);
  prober_->counts().add_reads(visit.reads);
}

ProbeCounters Tablebase::counters() const {
  ProbeCounters counters = prober_->counts().sum();
  counters.bytes_held = prober_->tables().bytes_held();
  return counters;
}

void Tablebase::refresh() const { prober_->tables().refresh(); }

}  // namespace crownhead
