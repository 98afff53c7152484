#include "compression/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compression/packed/packed_file.hpp"
#include "compression/paged/paged_file.hpp"
#include "indexing/first_dtc.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// Padding adds less than this to an axis, so a header cannot ask for a directory out of proportion to its table.
std::uint64_t most_blocks(const Variant& variant, Material material) {
  const auto strips = [&](Force force) { return Axis::unpadded_size(variant, force) / (Axis::wide_strip / 2) + 2; };
  return strips(material.mover) * strips(material.waiter);
}

bool has_fitting_form(const TableHeader& header) {
  if (header.version == compact_format) return header.is_paged();
  if (header.form == Form::losses) return header.metric != Metric::wdl && header.version > 1;
  return header.form == Form::whole || header.metric == Metric::wdl;
}

}  // namespace

TableFile::TableFile(const File& file, const Variant& variant, TableId id) : path_(file.path()) {
  const Bytes head = file.read(0, sizeof(TableHeader));
  if (head.size() < sizeof(TableHeader)) refuse(fmt::format("is cut short, at {} bytes", head.size()));
  header_ = ByteReader(head).read<TableHeader>();
  check_header(variant, id, file.size());
  identity_ = header_.identity();
  outdated_ = header_.version == 1 && id.metric == Metric::dtc && dtc_differs_from_format_1(variant, id.material);
  try {
    if (header_.directory_offset > size() || block_count() > most_blocks(variant, id.material)) throw MalformedBytes();
    tally_ = header_.is_paged() ? PagedFile(file, *this).read_tally() : PackedDirectory(file, *this).tally();
  } catch (const MalformedBytes&) {
    refuse("has a damaged block directory");
  }
}

void TableFile::check_header(const Variant& variant, TableId id, std::uint64_t size) const {
  if (header_.magic != TableHeader::table_magic) refuse("is not a crownhead table");
  const bool intact = header_.header_checksum == header_.own_checksum();
  const bool unknown =
      header_.features != 0 || header_.draw_rule != 0 || header_.form > Form::losses || header_.metric > Metric::dtc;
  if (header_.version > compact_format || (intact && unknown)) {
    throw too_new(path_, header_.version);
  }
  if (!intact || header_.version == 0 || !has_fitting_form(header_)) refuse("has a damaged header");
  if (header_.fingerprint != variant.fingerprint()) {
    const std::string_view name(header_.variant.begin(), std::ranges::find(header_.variant, '\0'));
    refuse(fmt::format("was made under other rules, named {}, than those of {}; move it away, or else", excerpt(name),
                       variant.name()));
  }
  if (header_.id() != id) refuse(fmt::format("holds {}; give it that name again, or else", file_name(header_.id())));
  if (size != header_.file_size) {
    refuse(fmt::format("{}, at {} bytes for {}", size < header_.file_size ? "is cut short" : "has grown", size,
                       header_.file_size));
  }
}

void TableFile::require_grid(const BlockGrid& grid) const {
  if (block_count() != grid.block_count()) refuse("has the wrong number of blocks");
}

void TableFile::refuse(std::string_view fault) const {
  throw CorruptTable(fmt::format("{} {}{} delete the file and generate it again", path_.string(), fault,
                                 fault.ends_with("or else") ? "" : ";"));
}

CorruptTable too_new(const std::filesystem::path& path, int version) {
  return CorruptTable(
      fmt::format("{} has a newer format (version {}) than this crownhead reads; keep the file, and upgrade crownhead",
                  path.string(), version));
}

std::optional<TableFile> find_table_file(const std::filesystem::path& folder, const Variant& variant, TableId table) {
  const std::optional<File> file = File::open_to_read(table_path(folder, variant, table));
  return file ? std::optional(TableFile(*file, variant, table)) : std::nullopt;
}

TableHeader header_of(const Variant& variant, TableId id, const TableContents& contents) {
  const Tally& tally = contents.tally;
  const auto byte = [](int count) { return static_cast<std::uint8_t>(count); };
  const auto [mover, waiter] = id.material;
  TableHeader header{.version = contents.format,
                     .metric = id.metric,
                     .form = contents.form,
                     .material = {byte(mover.kings), byte(mover.men), byte(waiter.kings), byte(waiter.men)},
                     .fingerprint = variant.fingerprint(),
                     .wins = tally.count(Outcome::win),
                     .draws = tally.count(Outcome::draw),
                     .losses = tally.count(Outcome::loss),
                     .block_count = contents.block_count};
  std::ranges::copy(variant.table_name(), header.variant.begin());
  return header;
}

void write_table_file(const std::filesystem::path& path, const Variant& variant, TableId id,
                      const TableContents& contents, const std::function<void(const File&)>& check) {
  remove_draft_of(path);
  replace_file(path, [&](const File& file) {
    write_paged_file(file, header_of(variant, id, contents), contents);
    if (check) check(file);
  });
}

}  // namespace crownhead
