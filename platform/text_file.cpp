#include "platform/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "crownhead/platform/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {

std::string read_limited_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 4096> buffer; file;) {
    file.read(buffer.data(), buffer.size());
    text.append(buffer.data(), file.gcount());
    if (text.size() > max_bytes) {
      throw LimitExceeded(fmt::format("{} is beyond the limit of {} bytes", path.string(), count_text(max_bytes)));
    }
  }
  if (!file.eof()) {
    throw StorageError(fmt::format("{}: cannot read: {}", path.string(), std::generic_category().message(errno)));
  }
  return text;
}

}  // namespace crownhead
