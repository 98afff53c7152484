#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "compression/codecs/block_codec.hpp"
#include "compression/tally.hpp"
#include "crownhead/indexing/table_id.hpp"
#include "platform/file.hpp"

// The table file. docs/file-format.md describes it byte by byte.

namespace crownhead {

inline constexpr std::uint16_t format_version = 1;

/// A directory entry below this is a uniform block's code; from here on it is this plus the block's size.
inline constexpr std::uint32_t first_size_entry = 1U << 16;

/// What a file leaves out and how it codes the rest. A probe answers every position from either.
enum class Form : std::uint8_t {
  standard,  ///< the fastest to probe
  compact,   ///< wdl only: tightly coded, and between equal forces half left out
  implied,   ///< wdl only: the swapped table of a compact one, with all but its uniform blocks left out
};

/// In place of a uniform block's code: the block is not stored, and its values follow from the moves.
inline constexpr Code left_out{0xFFFF};

/// A table file's header and block directory, checked. It holds no file handle, and threads may share it.
class TableFile {
 public:
  /// Throws CorruptTable unless the file is whole, of a known format, and holds this very table.
  TableFile(const File& file, const Variant& variant, TableId id);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] std::uint64_t block_count() const { return directory_.size(); }

  /// The value of all the block's stored cells, if the directory alone tells it.
  [[nodiscard]] std::optional<Code> uniform_value(std::uint64_t block) const {
    if (directory_[block] >= first_size_entry) return std::nullopt;
    return Code{static_cast<std::uint16_t>(directory_[block])};
  }
  /// Throws CorruptTable if the block fails its checksum.
  [[nodiscard]] EncodedBlock read_block(const File& file, std::uint64_t block) const;

  /// Throws the CorruptTable that names this file, a fault and the way out.
  [[noreturn]] void refuse(std::string_view fault) const;

  [[nodiscard]] std::size_t memory_bytes() const { return directory_.size() * 12; }

 private:
  void read_directory(ByteSpan compressed, std::uint64_t block_count, std::uint64_t blocks_end);

  std::filesystem::path path_;
  std::uint64_t size_;
  std::uint64_t identity_ = 0;
  Form form_ = Form::standard;
  Tally tally_;
  std::vector<std::uint32_t> directory_;
  std::vector<std::uint64_t> offsets_;
};

/// Writes a table under a temporary name and, once it is all on the disk, gives it its own.
/// The caller sees to it that nobody else writes the same table meanwhile.
void write_table_file(const std::filesystem::path& path, const Variant& variant, TableId id, Form form,
                      const Tally& tally, std::uint64_t block_count,
                      const std::function<EncodedBlock(std::uint64_t)>& block_at);

}  // namespace crownhead
