#include "platform/file_steps.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "platform/file.hpp"

namespace crownhead {
namespace {

/// NAME.new, or else NAME.new2, NAME.new3 and so on.
File create_draft_of(const std::filesystem::path& path) {
  for (int nth = 1;; ++nth) {
    const std::string ending = nth == 1 ? ".new" : fmt::format(".new{}", nth);
    if (std::optional<File> file = File::create_new(std::filesystem::path(path) += ending)) return *std::move(file);
  }
}

/// The file that a path stands for, which is another if the path is a link.
std::filesystem::path file_behind(const std::filesystem::path& path) {
  std::error_code absent;
  const bool is_link = std::filesystem::is_regular_file(path, absent) && std::filesystem::is_symlink(path, absent);
  return is_link ? std::filesystem::canonical(path) : path;
}

}  // namespace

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
  const fs::path target = file_behind(path);
  const File file = create_draft_of(target);
  try {
    if (fs::is_regular_file(old)) fs::permissions(file.path(), old.permissions() | fs::perms::owner_write, fault);
    write(file);
    if (fs::is_regular_file(old)) fs::permissions(file.path(), old.permissions(), fault);
    put_in_place(file, target);
  } catch (...) {
    fs::remove(file.path(), fault);
    throw;
  }
}

void put_in_place(const File& draft, const std::filesystem::path& path) {
  draft.sync();
  move_over(draft.path(), path);
  sync_folder_of(path);
}

void replace_file(const std::filesystem::path& path, std::string_view content) {
  replace_file(path, [&](const File& file) {
    file.write(0, {reinterpret_cast<const std::uint8_t*>(content.data()), content.size()});
  });
}

void remove_draft_of(const std::filesystem::path& path) {
  std::error_code absent;
  std::filesystem::remove(file_behind(path) += ".new", absent);
}

void create_folder(const std::filesystem::path& folder) {
  std::error_code fault;
  std::vector<std::filesystem::path> absent;
  for (auto step = folder; step.has_relative_path() && !std::filesystem::is_directory(step, fault);) {
    absent.push_back(std::exchange(step, step.parent_path()));
  }
  for (; !absent.empty(); absent.pop_back()) {
    std::filesystem::create_directory(absent.back(), fault);
    if (fault) throw file_error(folder, "create the folder", fault.message(), fault == std::errc::no_space_on_device);
    sync_folder_of(absent.back());
  }
}

}  // namespace crownhead
