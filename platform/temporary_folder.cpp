#include "platform/temporary_folder.hpp"

#include <fmt/format.h>

#include <random>

#include "crownhead/platform/errors.hpp"

namespace crownhead {

TemporaryFolder::TemporaryFolder(std::string_view purpose) {
  try {
    std::random_device numbers;
    do {
      path_ = std::filesystem::temp_directory_path() / fmt::format("crownhead-{}-{}", purpose, numbers());
    } while (!std::filesystem::create_directory(path_));
  } catch (const std::filesystem::filesystem_error& error) {
    throw StorageError(fmt::format("cannot make a temporary folder: {}", error.code().message()));
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace crownhead
