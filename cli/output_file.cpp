#include "cli/output_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "platform/console.hpp"
#include "platform/file.hpp"

namespace crownhead::cli {
namespace {

struct FileNotWanted : std::exception {};

bool can_be_replaced(const std::string& path) { return !is_special_file(path) && !is_same_file(path, stdout); }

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
