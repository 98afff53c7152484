#pragma once

#include <array>
#include <map>
#include <mutex>

#include "crownhead/compression/bytes.hpp"
#include "crownhead/indexing/ruled_table.hpp"
#include "platform/file.hpp"

// The file of a table under draw rules: a few planes for each block, of which those that are all 0 take no room.
// docs/file-format.md says what the planes hold.

namespace crownhead {

struct RuledHeader {
  static constexpr std::array<char, 8> ruled_magic{'\x89', 'C', 'R', 'U', 'L', 'E', '\r', '\n'};

  std::array<char, 8> magic = ruled_magic;
  std::uint8_t version = 1;
  Metric metric{};
  std::array<std::uint8_t, 4> material{};
  std::uint8_t most_ending = 0;  ///< no need in the table is larger than these
  std::uint8_t most_quiet = 0;
  std::uint64_t fingerprint = 0;
  std::uint64_t draw_rules = 0;
  std::uint64_t wins = 0;  ///< at fresh counts
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  std::uint64_t directory_offset = 0;
  std::uint64_t file_size = 0;
  std::uint64_t header_checksum = 0;

  [[nodiscard]] static RuledHeader of(const Variant& variant, const DrawRules& rules, TableId id);
};
static_assert(sizeof(RuledHeader) == 80);

struct PlaneId {
  std::uint64_t block;
  int plane;

  [[nodiscard]] std::uint64_t key() const { return block << 10 | static_cast<unsigned>(plane); }
};

/// Reads planes. It keeps the file open, and many threads may read at once. Members throw CorruptTable.
class RuledFile {
 public:
  RuledFile(File file, const Variant& variant, const DrawRules& rules, TableId id);

  [[nodiscard]] const RuledHeader& header() const { return header_; }
  [[nodiscard]] bool has(PlaneId plane) const { return find(plane.key()) != nullptr; }
  /// The plane must be there, and have `size` bytes or one more.
  [[nodiscard]] Bytes read(PlaneId plane, std::size_t size) const;
  /// Tests every checksum.
  void check() const;

  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  struct Entry {
    std::uint64_t key;
    std::uint64_t offset;
    std::uint64_t size;
  };

  [[nodiscard]] const Entry* find(std::uint64_t key) const;
  [[nodiscard]] Bytes frame(const Entry& entry) const;
  void read_directory();

  File file_;
  RuledHeader header_;
  std::vector<Entry> entries_;
};

/// Collects planes in memory, from many threads and in any order.
class RuledFileWriter {
 public:
  void add(PlaneId plane, ByteSpan bytes);
  /// The caller sees to it that nobody else writes the same file meanwhile.
  void write(const std::filesystem::path& path, RuledHeader header) const;

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, Bytes> frames_;
};

}  // namespace crownhead
