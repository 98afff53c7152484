#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace crownhead {

/// What a process's control groups allow it, under version 1 or 2. A limit on a group above its own holds too.
struct CgroupLimits {
  /// Beyond this the process is killed, or slowed to a crawl.
  std::optional<std::uint64_t> memory;
  /// The quota of processor time, rounded up to whole cores.
  std::optional<int> cores;

  /// Reads proc/self/cgroup and sys/fs/cgroup under `root`. What cannot be read sets no limit.
  [[nodiscard]] static CgroupLimits read(const std::filesystem::path& root = "/");
};

}  // namespace crownhead
