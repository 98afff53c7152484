#pragma once

#include <array>
#include <cstddef>

#include "compression/tally.hpp"
#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// Standard files keep the older number, so that earlier releases read them.
inline constexpr std::uint16_t standard_format = 2;
inline constexpr std::uint16_t compact_format = 3;

/// Which values a file holds. A probe answers every position from any.
enum class Form : std::uint8_t {
  whole,
  kept,     ///< wdl, packed: tightly coded, and between equal forces half left out
  implied,  ///< wdl, packed: the swapped table of a kept one, with all but its uniform blocks left out
  losses,   ///< wins may be stored as draws, since one ply of search leads from each to a loss
};

/// The first bytes of every table file.
struct TableHeader {
  static constexpr std::array<char, 8> table_magic{'\x89', 'C', 'R', 'O', 'W', 'N', '\r', '\n'};

  std::array<char, 8> magic = table_magic;
  std::uint16_t version = standard_format;
  Metric metric{};
  Form form{};
  std::array<std::uint8_t, 4> material{};
  std::uint64_t fingerprint = 0;
  std::uint32_t draw_rule = 0;  ///< 0: move counts are ignored
  std::uint32_t features = 0;   ///< a bit for each thing that a reader must know of; there are none yet
  std::array<char, Variant::max_name_length> variant{};
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  std::uint64_t block_count = 0;
  std::uint64_t directory_offset = 0;
  std::uint64_t file_size = 0;
  std::uint64_t directory_checksum = 0;  ///< of a packed file
  /// Of a paged file. Another encoder, or another model, gives another number, so that no page of one
  /// passes for a page of the other.
  std::uint64_t edition = 0;
  std::uint64_t reserved = 0;
  std::uint64_t header_checksum = 0;

  /// Whether the file is in pages that are probed in place, and not in packed blocks that are decoded whole.
  [[nodiscard]] bool is_paged() const { return version > 1 && form != Form::kept && form != Form::implied; }
  [[nodiscard]] bool is_compact() const {
    return version == compact_format || form == Form::kept || form == Form::implied;
  }

  /// Ties each block or page to what the table is about.
  [[nodiscard]] std::uint64_t identity() const {
    const ByteSpan bytes = bytes_of(*this);
    if (!is_paged()) return checksum(bytes.first(offsetof(TableHeader, variant)));
    return checksum(bytes.first(offsetof(TableHeader, file_size)), edition);
  }
  [[nodiscard]] std::uint64_t own_checksum() const {
    return checksum(bytes_of(*this).first(offsetof(TableHeader, header_checksum)));
  }
  [[nodiscard]] TableId id() const { return {{{material[0], material[1]}, {material[2], material[3]}}, metric}; }
};
static_assert(sizeof(TableHeader) == 160);

inline constexpr std::size_t max_tally_bytes = 1U << 20;

}  // namespace crownhead
