#include "platform/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace crownhead {
namespace {

std::vector<std::filesystem::path> group_and_ancestors(const std::filesystem::path& mount,
                                                       const std::filesystem::path& group) {
  std::vector folders{mount};
  for (const std::filesystem::path& name : group.relative_path()) folders.push_back(folders.back() / name);
  return folders;
}

/// No limit is written as "max", which is no number, or as -1.
void heed_memory(CgroupLimits& limits, const std::filesystem::path& file) {
  std::uint64_t bytes = 0;
  if (std::ifstream(file) >> bytes) limits.memory = std::min(bytes, limits.memory.value_or(bytes));
}

void heed_quota(CgroupLimits& limits, std::istream& quotas, std::istream& periods) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(quotas >> quota) || !(periods >> period) || quota <= 0 || period <= 0) return;
  const std::int64_t cores = (quota - 1) / period + 1;
  limits.cores =
      static_cast<int>(std::min<std::int64_t>(cores, limits.cores.value_or(std::numeric_limits<int>::max())));
}

}  // namespace

CgroupLimits CgroupLimits::read(const std::filesystem::path& root) {
  const std::filesystem::path mounts = root / "sys/fs/cgroup";
  CgroupLimits limits;
  std::ifstream lines(root / "proc/self/cgroup");
  // A line is NUMBER:CONTROLLERS:PATH. The path may have colons of its own, and version 2 names no controllers.
  for (std::string number, controllers, group;
       std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    if (controllers.empty()) {
      for (const std::filesystem::path& folder : group_and_ancestors(mounts, group)) {
        heed_memory(limits, folder / "memory.max");
        heed_memory(limits, folder / "memory.high");
        std::ifstream both(folder / "cpu.max");
        heed_quota(limits, both, both);
      }
    }
    std::istringstream names(controllers);
    for (std::string name; std::getline(names, name, ',');) {
      for (const std::filesystem::path& folder : group_and_ancestors(mounts / name, group)) {
        if (name == "memory") heed_memory(limits, folder / "memory.limit_in_bytes");
        if (name != "cpu") continue;
        std::ifstream quota(folder / "cpu.cfs_quota_us");
        std::ifstream period(folder / "cpu.cfs_period_us");
        heed_quota(limits, quota, period);
      }
    }
  }
  return limits;
}

}  // namespace crownhead
