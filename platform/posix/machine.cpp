#include "platform/machine.hpp"

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>

#include "platform/cgroup.hpp"

namespace crownhead {

std::uint64_t machine_memory() {
  std::uint64_t bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  bytes = std::min(bytes, CgroupLimits::read().memory.value_or(bytes));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

std::optional<std::uint64_t> free_disk(const std::filesystem::path& folder) {
  std::error_code fault;
  for (std::filesystem::path place = std::filesystem::absolute(folder, fault);; place = place.parent_path()) {
    // With libc++, std::filesystem::space() would give the largest number in place of 0.
    if (struct statvfs disk{}; ::statvfs(place.c_str(), &disk) == 0) {
      return disk.f_blocks == 0 ? std::nullopt : std::optional(std::uint64_t{disk.f_bavail} * disk.f_frsize);
    }
    if (!place.has_relative_path()) return std::nullopt;
  }
}

}  // namespace crownhead
