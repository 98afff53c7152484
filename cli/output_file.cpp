#include "cli/output_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <map>

#include "cli/command.hpp"
#include "platform/console.hpp"
#include "platform/file.hpp"

namespace crownhead::cli {
namespace {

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

File scratch_beside(const std::filesystem::path& path) {
  try {
    return File::open_scratch(path.has_parent_path() ? path.parent_path() : ".");
  } catch (const StorageError& fault) {
    throw StorageError(fmt::format("{} cannot be written: {}", path.string(), fault.what()));
  }
}

}  // namespace

void write_whole_file(const std::string& path, const std::function<bool(const TextSink&)>& fill) {
  if (!can_be_replaced(path)) return write_in_place(path, fill);
  // The text waits in a file without a name, so that a run which is stopped leaves nothing behind.
  const File scratch = scratch_beside(path);
  std::uint64_t size = 0;
  const bool wanted = fill([&](std::string_view text) {
    scratch.write(size, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    size += text.size();
  });
  if (!wanted) return;
  replace_file(path, [&](const File& file) {
    constexpr std::size_t piece = std::size_t{1} << 20;
    for (std::uint64_t at = 0; at < size; at += piece) file.write(at, scratch.read(at, piece));
  });
}

void write_if_asked(const std::optional<std::string>& path, const std::function<bool(const TextSink&)>& fill) {
  path ? write_whole_file(*path, fill) : void(fill({}));
}

void require_own_outputs(const std::vector<AskedOutput>& outputs, const std::vector<std::string>& inputs) {
  std::map<std::filesystem::path, std::string_view> taken;
  for (const auto& [flag, path] : outputs) {
    if (!path) continue;
    if (path->empty() || path == "-") throw UsageError(fmt::format("{} takes the name of a file", flag));
    std::error_code absent;
    for (const std::string& input : inputs) {
      if (!(input == "-" ? is_same_file(*path, stdin) : std::filesystem::equivalent(input, *path, absent))) continue;
      throw UsageError(fmt::format("{} would replace {}, which is being read; name another file", flag, *path));
    }
    const auto [first, is_new] =
        taken.emplace(std::filesystem::weakly_canonical(std::filesystem::absolute(*path), absent), flag);
    if (!is_new) throw UsageError(fmt::format("{} and {} name the same file", first->second, flag));
  }
}

}  // namespace crownhead::cli
