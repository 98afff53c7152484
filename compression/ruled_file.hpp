#pragma once

#include <array>
#include <functional>

#include "compression/bytes.hpp"
#include "crownhead/indexing/need.hpp"
#include "crownhead/indexing/table_id.hpp"
#include "platform/file.hpp"

// The file of a table under draw rules: a few planes for each block, of which those that are all 0 take no room.
// docs/file-format.md says what the planes hold.

namespace crownhead {

/// Of the counts and limits, whatever the set's name.
[[nodiscard]] std::uint64_t fingerprint_of(const DrawRules& rules);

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

  [[nodiscard]] static PlaneId of(std::uint64_t key) { return {key >> 10, static_cast<int>(key % 1024)}; }
  [[nodiscard]] std::uint64_t key() const { return block << 10 | static_cast<unsigned>(plane); }
};

/// A file's header and directory, checked. It holds no file handle, and threads may share it. Members throw
/// CorruptTable.
class RuledFile {
 public:
  RuledFile(const File& file, const Variant& variant, const DrawRules& rules, TableId id);

  [[nodiscard]] const RuledHeader& header() const { return header_; }
  /// Whether it was built under a reading of the rules that has since been corrected. It then counts as missing.
  [[nodiscard]] bool is_outdated() const { return outdated_; }
  /// The planes that are stored are numbered from 0, in the order of their keys.
  [[nodiscard]] std::size_t stored_planes() const { return entries_.size(); }
  [[nodiscard]] PlaneId plane_of(std::size_t stored) const { return PlaneId::of(entries_[stored].key); }
  /// The number of a plane, unless it is all 0.
  [[nodiscard]] std::optional<std::size_t> find(PlaneId plane) const;
  /// The plane must have `size` bytes or one more.
  [[nodiscard]] Bytes read(const File& file, std::size_t stored, std::size_t size) const;
  /// Tests every checksum.
  void check(const File& file) const;

  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  struct Entry {
    std::uint64_t key;
    std::uint64_t offset;
    std::uint64_t size;
  };

  [[nodiscard]] Bytes frame(const File& file, const Entry& entry) const;
  void read_directory(const File& file);

  std::filesystem::path path_;
  RuledHeader header_;
  bool outdated_ = false;
  std::vector<Entry> entries_;
};

/// Nothing if the folder has no such file.
[[nodiscard]] std::optional<RuledFile> find_ruled_file(const std::filesystem::path& folder, const Variant& variant,
                                                       const DrawRules& rules, TableId id);

/// A plane as a file has it; empty if it is all 0.
[[nodiscard]] Bytes ruled_frame(ByteSpan plane);

using FrameVisitor = std::function<void(PlaneId plane, ByteSpan frame)>;

/// `for_each_frame` gives those that are not empty, in the order of their keys. It is called twice. The caller sees to
/// it that nobody else writes the same file meanwhile.
void write_ruled_file(const std::filesystem::path& path, RuledHeader header,
                      const std::function<void(const FrameVisitor&)>& for_each_frame);

}  // namespace crownhead
