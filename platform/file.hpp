#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "crownhead/platform/errors.hpp"
#include "platform/bytes.hpp"

namespace crownhead {

/// Tells a file from one that has since taken its place, or from itself after a change.
struct FileVersion {
  std::uint64_t device = 0;
  std::uint64_t number = 0;
  std::uint64_t size = 0;
  std::int64_t written_at = 0;

  friend bool operator==(const FileVersion&, const FileVersion&) = default;
};

/// An open file. Reads name their place, so many threads may read at once. Failures throw StorageError.
class File {
 public:
  /// Nothing if there is no such file.
  [[nodiscard]] static std::optional<File> open_to_read(const std::filesystem::path& path);
  /// Creates the file if need be, and keeps what it holds.
  [[nodiscard]] static File open_to_write(const std::filesystem::path& path);
  /// Nothing if the name is taken.
  [[nodiscard]] static std::optional<File> create_new(const std::filesystem::path& path);
  /// A new file without a name, which is gone once it is closed or the process dies. Its gaps take no room.
  [[nodiscard]] static File open_scratch(const std::filesystem::path& folder);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return version().size; }
  [[nodiscard]] FileVersion version() const;

  /// Up to `count` bytes; fewer only where the file ends.
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t count) const;
  /// The same into memory of the caller's. Returns how many it read.
  [[nodiscard]] std::size_t read_into(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  void write(std::uint64_t offset, ByteSpan bytes) const;
  void resize(std::uint64_t size) const;
  /// Gives the room of some bytes back to the disk, where the file system can. They must not be read again.
  void discard(std::uint64_t offset, std::uint64_t size) const;
  /// Returns when the contents are on the disk.
  void sync() const;

  /// Takes a lock that lasts until the file is closed or the process dies. False if someone else has it.
  [[nodiscard]] bool try_lock() const;
  /// Whether the path still leads to this very file.
  [[nodiscard]] bool still_at_path() const;

 private:
  File(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  std::filesystem::path path_;
  int descriptor_;  ///< on Windows a handle, of which only 32 bits count
};

/// Has `write` fill a file of a temporary name, and gives that the path once it is all on the disk. Whatever happens,
/// even a power cut, the path holds all of the old contents or all of the new. A file that is there keeps its mode,
/// and a link is followed. The temporary name is one that no file had, so of several writers the last one wins.
void replace_file(const std::filesystem::path& path, const std::function<void(const File&)>& write);
void replace_file(const std::filesystem::path& path, std::string_view content);
/// The last step of that, for a draft of the caller's own on the same file system.
void put_in_place(const File& draft, const std::filesystem::path& path);

/// Removes what a killed replace_file() has left. Only for a name of our own, whose lock the caller holds.
void remove_draft_of(const std::filesystem::path& path);

/// Creates a folder and those above it, so that they outlast a power cut.
void create_folder(const std::filesystem::path& folder);

/// Whether this process could create files in a folder, which need not exist yet.
[[nodiscard]] bool may_write_in(const std::filesystem::path& folder);

}  // namespace crownhead
