#include "platform/file_steps.hpp"

#include <fmt/format.h>

#include <utility>

#include "platform/file.hpp"

namespace crownhead {

StorageError file_error(const std::filesystem::path& path, std::string_view action, std::string_view cause,
                        bool disk_is_full) {
  return StorageError(fmt::format("{}: cannot {}: {}{}", path.string(), action, cause,
                                  disk_is_full ? "; make room and run the command again, which carries on" : ""));
}

File::File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Bytes File::read(std::uint64_t offset, std::size_t count) const {
  Bytes bytes(count);
  bytes.resize(read_into(offset, bytes));
  return bytes;
}

void replace_file(const std::filesystem::path& path, const std::function<void(const File&)>& write) {
  namespace fs = std::filesystem;
  std::error_code fault;
  const fs::file_status old = fs::status(path, fault);
  const fs::path target = fs::is_regular_file(old) && fs::is_symlink(path, fault) ? fs::canonical(path) : path;
  const File file = File::open_to_write(target.string() + ".new");
  try {
    if (fs::is_regular_file(old)) fs::permissions(file.path(), old.permissions() | fs::perms::owner_write, fault);
    file.resize(0);
    write(file);
    if (fs::is_regular_file(old)) fs::permissions(file.path(), old.permissions(), fault);
    file.sync();
    move_over(file.path(), target);
  } catch (...) {
    fs::remove(file.path(), fault);
    throw;
  }
  sync_folder_of(target);
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  replace_file(path, [&](const File& file) {
    file.write(0, {reinterpret_cast<const std::uint8_t*>(content.data()), content.size()});
  });
}

void create_folder(const std::filesystem::path& folder) {
  std::error_code fault;
  if (folder.empty() || std::filesystem::is_directory(folder, fault)) return;
  if (folder.has_relative_path()) create_folder(folder.parent_path());
  std::filesystem::create_directory(folder, fault);
  if (fault) throw StorageError(fmt::format("{}: cannot create the folder: {}", folder.string(), fault.message()));
  sync_folder_of(folder);
}

}  // namespace crownhead
