#include "cli/output_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "platform/file.hpp"

namespace crownhead::cli {
namespace {

struct FileNotWanted : std::exception {};

bool can_be_replaced(const std::string& path) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(path, absent);
  return (!exists(status) || is_regular_file(status)) && !std::filesystem::equivalent(path, "/dev/stdout", absent);
}

void write_in_place(const std::string& path, const std::function<bool(const TextSink&)>& fill) {
  std::ofstream stream(path, std::ios::binary | std::ios::app);
  const TextSink sink = [&](std::string_view text) {
    if (stream << text << std::flush) return;
    throw StorageError(fmt::format("{}: cannot write: {}", path, std::generic_category().message(errno)));
  };
  sink("");
  fill(sink);
}

}  // namespace

void write_whole_file(const std::string& path, const std::function<bool(const TextSink&)>& fill) {
  if (!can_be_replaced(path)) return write_in_place(path, fill);
  try {
    replace_file(path, [&](const File& file) {
      std::uint64_t size = 0;
      const bool wanted = fill([&](std::string_view text) {
        file.write(size, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
        size += text.size();
      });
      if (!wanted) throw FileNotWanted();
    });
  } catch (const FileNotWanted&) {
    return;  // an earlier file stays as it was
  }
}

}  // namespace crownhead::cli
