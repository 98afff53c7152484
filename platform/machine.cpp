#include "platform/machine.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace crownhead {
namespace {

/// A limit set on any ancestor of our cgroup holds for us too.
std::uint64_t within_cgroup(std::uint64_t bytes, const std::filesystem::path& root, std::filesystem::path group,
                            const char* limit_file) {
  for (;; group = group.parent_path()) {
    std::uint64_t limit = 0;
    if (std::ifstream(root / group.relative_path() / limit_file) >> limit) bytes = std::min(bytes, limit);
    if (!group.has_relative_path()) return bytes;
  }
}

}  // namespace

std::uint64_t machine_memory() {
  std::uint64_t bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) bytes = within_cgroup(bytes, "/sys/fs/cgroup", group, "memory.max");
    if (line.find(":memory:") != std::string::npos) {
      bytes = within_cgroup(bytes, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    }
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

std::optional<std::uint64_t> free_disk(const std::filesystem::path& folder) {
  std::error_code fault;
  for (std::filesystem::path place = std::filesystem::absolute(folder, fault);; place = place.parent_path()) {
    const std::filesystem::space_info space = std::filesystem::space(place, fault);
    if (!fault) return space.available;
    if (!place.has_relative_path()) return std::nullopt;
  }
}

}  // namespace crownhead
