#include "crownhead/verify/digest.hpp"

#include <fmt/format.h>

#include <sstream>

#include "compression/bytes.hpp"
#include "compression/ruled_file.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "digest_files.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/table_index.hpp"
#include "platform/file.hpp"
#include "platform/text_file.hpp"
#include "rules/capture_test.hpp"
#include "verify/digest_terms.hpp"
#include "verify/passes.hpp"

namespace crownhead {
namespace {

constexpr std::string_view digest_columns = "variant\tmaterial\twdl\tdtw\tdtc";

/// A built-in variant goes by its name, and any other by its name and the fingerprint of its rules.
std::string variant_label(const Variant& variant) {
  static const std::vector<std::string> built_in = all_game_names();
  std::string name = variant.table_name();
  if (std::ranges::count(built_in, name) > 0 && variant_named(name).rules() == variant.rules()) return name;
  return fmt::format("{}:{:016x}", name, variant.fingerprint());
}

/// The same goes for draw rules, which follow a slash.
std::string digest_label(const Variant& variant, const DrawRules& rules) {
  if (!rules.any()) return variant_label(variant);
  const std::string label = variant_label(variant) + '/' + rules.name;
  const std::optional<DrawRules> built_in = built_in_draw_rules(variant, rules.name);
  const std::uint64_t fingerprint = fingerprint_of(rules);
  return built_in && fingerprint_of(*built_in) == fingerprint ? label : fmt::format("{}:{:016x}", label, fingerprint);
}

}  // namespace

std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::uint64_t digest_key(const Army& army, Colour colour) {
  const std::array words{army.men.low(), army.men.high(), army.kings.low(), army.kings.high()};
  return checksum(bytes_of(words), colour == Colour::white ? 0 : 1);
}

void digest_tables(Pass& pass) {
  const Variant& variant = pass.tablebase.variant();
  const TableIndex index(variant, pass.material);
  const CaptureTest could_capture(variant);
  const BlockGrid grid(index);
  parallel_for(grid.block_count(), [&](std::size_t block) {
    const IndexRange rows = grid.rows_of(block);
    const IndexRange columns = grid.columns_of(block);
    std::vector<std::uint64_t> row_keys(rows.size());
    std::vector<std::uint64_t> column_keys(columns.size());
    index.rows().for_each(
        rows, [&](ArmyIndex row, const Army& army) { row_keys[row - rows.begin] = digest_key(army, Colour::white); });
    index.columns().for_each(columns, [&](ArmyIndex column, const Army& army) {
      column_keys[column - columns.begin] = digest_key(turned(variant.board(), army), Colour::black);
    });
    Findings part;
    index.for_each(rows, columns, [&](TableCell cell, const Position& position) {
      ++part.positions;
      if (variant.rules().compulsory_capture && could_capture(position)) return;
      add_to_digests(part, row_keys[cell.row - rows.begin] + column_keys[cell.column - columns.begin],
                     pass.probe(position), pass.distances);
    });
    pass.hand_in(part);
  });
}

const DigestList& DigestList::published() {
  static const DigestList list = parse(digest_files().front().contents, "data/digests.tsv");
  return list;
}

DigestList DigestList::read(const std::filesystem::path& path) {
  return parse(read_limited_file(path, max_file_bytes), path.string());
}

DigestList DigestList::parse(std::string_view text, std::string_view origin) {
  DigestList list;
  std::istringstream lines{std::string(text)};
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const auto refusal = [&] {
      return InvalidInput(
          fmt::format("{}, line {}: not a list of digests as 'verify --record' writes", origin, number));
    };
    if (++number == 1 && line != digest_columns) throw refusal();
    if (number == 1 || line.empty()) continue;
    std::istringstream fields(line);
    std::pair<std::string, std::string> key;
    fields >> key.first >> key.second;
    for (std::string& digest : list.rows_[key]) {
      if (!(fields >> digest)) throw refusal();
      if (digest == "-") {
        digest.clear();
      } else if (digest.size() != 16 || digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
        throw refusal();
      }
    }
  }
  return list;
}

void DigestList::write(const std::filesystem::path& path) const {
  std::string text = fmt::format("{}\n", digest_columns);
  for (const auto& [key, digests] : rows_) {
    text += key.first + '\t' + key.second;
    for (const std::string& digest : digests) text += '\t' + (digest.empty() ? "-" : digest);
    text += '\n';
  }
  replace_file(path, text);
}

Digests DigestList::find(const Variant& variant, Material material, const DrawRules& rules) const {
  const auto row = rows_.find({digest_label(variant, rules), name_of(material)});
  return row == rows_.end() ? Digests{} : row->second;
}

void DigestList::set(const Variant& variant, Material material, const Digests& digests, const DrawRules& rules) {
  for (std::size_t metric = 0; metric < digests.size(); ++metric) {
    if (!digests[metric].empty()) rows_[{digest_label(variant, rules), name_of(material)}][metric] = digests[metric];
  }
}

}  // namespace crownhead
