#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "compression/block.hpp"
#include "compression/table_header.hpp"
#include "platform/file.hpp"

// The table file. docs/file-format.md describes it byte by byte.

namespace crownhead {

/// A table file's header and counts, checked. It holds no file handle, and threads may share it.
class TableFile {
 public:
  /// Throws CorruptTable unless the file is whole, of a known format, and holds this very table.
  TableFile(const File& file, const Variant& variant, TableId id);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const TableHeader& header() const { return header_; }
  [[nodiscard]] std::uint64_t identity() const { return identity_; }
  [[nodiscard]] Form form() const { return header_.form; }
  [[nodiscard]] std::uint64_t size() const { return header_.file_size; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] std::uint64_t block_count() const { return header_.block_count; }

  /// Whether it holds distances by a definition that has since been put right, so that it must be solved again.
  [[nodiscard]] bool is_outdated() const { return outdated_; }

  /// Throws CorruptTable unless the file has the blocks of this grid.
  void require_grid(const BlockGrid& grid) const;
  /// Throws the CorruptTable that names this file, a fault and the way out.
  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  void check_header(const Variant& variant, TableId id, std::uint64_t size) const;

  std::filesystem::path path_;
  TableHeader header_;
  std::uint64_t identity_ = 0;
  Tally tally_;
  bool outdated_ = false;
};

/// Nothing if the folder lacks the table.
[[nodiscard]] std::optional<TableFile> find_table_file(const std::filesystem::path& folder, const Variant& variant,
                                                       TableId table);

/// What goes into a file.
struct TableContents {
  Form form;
  const Tally& tally;
  std::uint64_t block_count;
  std::function<EncodedBlock(std::uint64_t block)> block_at;  ///< is asked for the blocks in order
  std::uint16_t format = standard_format;
  ByteSpan model;  ///< compressed; empty unless a block is learned
};

/// As far as it is known before the file is written.
[[nodiscard]] TableHeader header_of(const Variant& variant, TableId id, const TableContents& contents);

/// Writes a table under a temporary name and, once it is all on the disk and `check` has not thrown, gives it its own.
/// The caller sees to it that nobody else writes the same table meanwhile.
void write_table_file(const std::filesystem::path& path, const Variant& variant, TableId id,
                      const TableContents& contents, const std::function<void(const File&)>& check = {});

/// The error for a file of a later release, with which nothing is wrong.
[[nodiscard]] CorruptTable too_new(const std::filesystem::path& path, int version);

}  // namespace crownhead
